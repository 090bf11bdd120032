import type { Report, Result } from "./types.ts";

const POINT = /^( *)(not )?ok(?: +\d+)?(?: +-)?(?: +(.*))?$/;
const DIRECTIVE = /(?:^|\s)#\s*(todo|skip|time=)/i;

interface Stream {
  at: number;
  points: { indent: number; result: Result }[];
  planned: number | null;
  counted: number;
  /** It has a version line, a plan or a numbered point, so it is more than a log that says "ok". */
  isTap: boolean;
  hasVersion?: boolean;
  isCut: boolean;
}

/** The text less the tests that passed, which in a long log crowd out those that did not. */
export function withoutPassingTests(text: string): string {
  return text.replace(/^ *(ok( \d.*)?\n(( +)---\n(\4.*\n|\n)*?\4\.\.\.\n)?|# Subtest: .*\n)/gm, "");
}

/** Reads TAP a line at a time. Several streams may follow one another, as in a monorepo. */
export class TapReader {
  readonly #streams: Stream[] = [];
  /** The failure or pass just read, and the indent of its YAML block once that has begun. */
  #last: { result: Result; block?: string } | undefined;

  line(line: string): void {
    if (this.#takesAsDetail(line)) return;
    const [, spaces, not, description = ""] = POINT.exec(line) ?? [];
    const plan = /^1\.\.(\d+)\s*(#|$)/.exec(line)?.[1];
    if (/^TAP version \d/.test(line)) Object.assign(this.#stream(true), { isTap: true, hasVersion: true });
    else if (/^\s*Bail out!/i.test(line)) this.#stream(false).isCut = true;
    else if (plan !== undefined) {
      const stream = this.#stream(this.#streams.at(-1)?.planned !== null);
      Object.assign(stream, { planned: Number(plan), isTap: true });
    }
    // `go test` prints "ok", two spaces and a tab for each package.
    else if (spaces !== undefined && !description.startsWith("\t")) {
      const current = this.#streams.at(-1);
      const stream = this.#stream(current?.planned === current?.counted && /ok +1\b/.test(line));
      stream.isTap ||= /^ *(not )?ok +\d/.test(line);
      this.#add(stream, spaces.length, not !== undefined, description);
    }
  }

  reports(): Report[] {
    return this.#streams
      .filter(({ isTap }) => isTap)
      .map(({ at, points, planned, counted, isCut, hasVersion }) => {
        return {
          runner: "tap",
          at,
          results: points.map(({ result }) => result),
          complete: planned === counted && !isCut,
          isFragment: planned === null && !hasVersion,
        };
      });
  }

  #stream(isNew: boolean): Stream {
    const current = this.#streams.at(-1);
    if (current && !isNew) return current;
    const stream = { at: Date.now(), points: [], planned: null, counted: 0, isTap: false, isCut: false };
    this.#streams.push(stream);
    return stream;
  }

  #add(stream: Stream, indent: number, failed: boolean, description: string): void {
    const directive = DIRECTIVE.exec(description);
    const name = description
      .slice(0, directive?.index)
      .replace(/\\([#\\])/g, "$1")
      .trim();
    const isSkipped = directive !== null && directive[1] !== "time=";
    const result: Result = { file: null, path: [name], status: isSkipped ? "skipped" : failed ? "failed" : "passed" };
    // Subtests come before the point that sums them up.
    const children = stream.points.slice(stream.points.findLastIndex((point) => point.indent <= indent) + 1);
    for (const child of children) child.result.path.unshift(name);
    result.outside = children.length > 0;
    stream.points.push({ indent, result });
    if (indent === 0) stream.counted += 1;
    this.#last = { result };
  }

  #takesAsDetail(line: string): boolean {
    const last = this.#last;
    if (!last) return false;
    if (last.block === undefined) last.block = /^( +)---\s*$/.exec(line)?.[1];
    else if (line === `${last.block}...`) this.#last = undefined;
    else if (last.result.status === "failed") {
      last.result.message = `${last.result.message ?? ""}${line.trim()}\n`.slice(0, 1000);
    }
    if (last.block !== undefined && (line === "" || line.startsWith(last.block))) return true;
    this.#last = undefined;
    return false;
  }
}
