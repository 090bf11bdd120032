/** What a TAP or JUnit report says. */
export interface TestReport {
  /** Each failed test as the names that lead to it, outermost first. */
  failures: string[][];
  /** False after a crash or a bail-out: tests that never ran may be broken too. */
  complete: boolean;
}

interface Point {
  indent: number;
  failed: boolean;
  name: string;
  /** Its YAML block. */
  details: string;
  /** The indices of its first line and of the line after its block. */
  lines: [number, number];
}

const POINT = /^( *)(not )?ok(?: +\d+)?(?: +-)?(?: +(.*))?$/;
const PLAN = /^1\.\.(\d+)\b/;
const DIRECTIVE = /(?:^|\s)#\s*(todo|skip|time=)/i;

/** Null if the text is not TAP. Several streams may follow one another, as in a monorepo. */
export function readTap(text: string): TestReport | null {
  const { points, others } = scan(text.split("\n"));
  const plans = others.flatMap((line) => PLAN.exec(line)?.[1] ?? []).map(Number);
  if (points.length === 0) return null;
  const planned = plans.reduce((sum, count) => sum + count, 0);
  const streams = others.filter((line) => line.startsWith("TAP version")).length;
  const complete =
    plans.length >= Math.max(1, streams) &&
    planned === points.filter((point) => point.indent === 0).length &&
    !others.some((line) => /^\s*Bail out!/i.test(line)) &&
    // Node reports a test file that died as one failed test with an exit code.
    !points.some((point) => point.failed && /^ *exitCode: /m.test(point.details));
  return { failures: failuresOf(points), complete };
}

/** The text less the tests that passed, which in a long log crowd out those that did not. */
export function withoutPassingTests(text: string): string {
  const lines = text.split("\n");
  const dropped = new Uint8Array(lines.length);
  for (const point of scan(lines).points) if (!point.failed) dropped.fill(1, ...point.lines);
  return lines.filter((line, index) => !dropped[index] && !/^ *# Subtest: /.test(line)).join("\n");
}

function scan(lines: readonly string[]): { points: Point[]; others: string[] } {
  const points: Point[] = [];
  const others: string[] = [];
  for (let index = 0; index < lines.length; ) {
    const line = lines[index] ?? "";
    const [, spaces, not, description = ""] = POINT.exec(line) ?? [];
    // `go test` prints "ok", two spaces and a tab for each package.
    if (spaces === undefined || description.startsWith("\t")) {
      others.push(line);
      index += 1;
      continue;
    }
    const end = endOfBlock(lines, index + 1);
    const directive = DIRECTIVE.exec(description);
    points.push({
      indent: spaces.length,
      failed: not !== undefined && (directive === null || directive[1] === "time="),
      name: description
        .slice(0, directive?.index)
        .replace(/\\([#\\])/g, "$1")
        .trim(),
      details: lines.slice(index + 1, end).join("\n"),
      lines: [index, end],
    });
    index = end;
  }
  return { points, others };
}

function endOfBlock(lines: readonly string[], start: number): number {
  const indent = /^( +)---\s*$/.exec(lines[start] ?? "")?.[1];
  if (indent === undefined) return start;
  let end = start + 1;
  for (let line = lines[end]; line === "" || line?.startsWith(indent); line = lines[end]) {
    end += 1;
    if (line === `${indent}...`) break;
  }
  return end;
}

/** Subtests come before the point that sums them up. A parent counts only if it failed on its own account. */
function failuresOf(points: readonly Point[]): string[][] {
  const pending: { indent: number; names: string[]; file: string | undefined }[] = [];
  for (const { indent, failed, name, details } of points) {
    const children = pending.splice(pending.findLastIndex((failure) => failure.indent <= indent) + 1);
    if (!failed) continue;
    const file = /^ *location: ['"]?(.*):\d+:\d+['"]?$/m.exec(details)?.[1];
    for (const child of children) pending.push({ indent, names: [name, ...child.names], file: file ?? child.file });
    const failedItself = /^ *failureType: '(?!subtestsFailed)/m.test(details);
    if (children.length === 0 || failedItself) pending.push({ indent, names: [name], file });
  }
  return pending.map(({ names, file }) => (file ? [file, ...names] : names));
}
