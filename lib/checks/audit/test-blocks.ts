/** One test as its source shows it. Runners name what ran; this tells what a test holds, and where it went. */
export interface TestBlock {
  name: string;
  /** Counts from 0, and includes what decorates it. */
  first: number;
  last: number;
  /** Its lines without its name, comments or indentation. */
  body: string[];
  isSkipped: boolean;
}

const OPENING = new RegExp(
  [
    "^(?:await )?(?:t\\.)?[xf]?(?:test|it|specify)(?:\\.(?!describe|before|after|step)\\w+)*\\(\\s*(?<quote>[\"'`])(?<title>(?:\\\\.|.)*?)\\k<quote>",
    "^(?:async )?def (?<python>test\\w*)",
    "^func (?:\\([^)]*\\) )?(?<go>Test(?!Main\\b)\\w*)",
    "^(?:#\\[.*\\]\\s*|@\\w+ )*(?:(?:pub|public|async) )*(?:fn|fun|void) (?<marked>\\w+)",
  ].join("|"),
);
const DECORATION = /^(@|#\[)/;
const TEST_MARK = /(@|#\[|::)\w*test\b/i;
const COMMENT = /^(\/\/|\/\*|\*[ /]|#(?!\[))/;
const SKIPPED =
  /^x(it|test)\b|^[\w.]*\.(skip|todo)\(|[{,] *(skip|todo): *true|^@[\w.]*(skip\b|Disabled|Ignore)|#\[ignore/;
const ASSERTION =
  /assert|expect|\bshould\b|\bt\.(?!Run|Log|Skip|Parallel|Helper|test|skip|diagnostic)\w+\(|\brequire\.\w|\.unwrap(_err)?\(|\b(throw|raises?|panic|fail)\b|\b(deep|strict|not)\w*Equal\(|\b(ok|equal|throws|rejects)\(/i;
const ALWAYS_TRUE = /^[\w.]*assert[\w.!]*[ (]+(true|1)\)?;?$|^expect\(true\)\.to\w+\((true)?\);?$/i;
const LEAVES = /^(return;?|(t|this|self|pytest)\.skip\w*\(.*)$/i;

export function testBlocksIn(text: string): TestBlock[] {
  const raw = text.split("\n");
  const lines = raw.map((line) => line.trim());
  return lines.flatMap((line, at) => {
    const { title, python, go, marked } = OPENING.exec(line)?.groups ?? {};
    const name = title ?? python ?? go ?? marked;
    if (name === undefined) return [];
    let first = at;
    while (DECORATION.test(lines[first - 1] ?? "") && !OPENING.test(lines[first - 1] ?? "")) first -= 1;
    const head = lines.slice(first, at + 1);
    if (marked && !head.some((each) => TEST_MARK.test(each))) return [];
    const last = endOfBlock(raw, at);
    const rest = line.slice(line.indexOf(name, title === undefined ? 0 : line.indexOf("(")) + name.length);
    const body = [rest, ...lines.slice(at + 1, last + 1)].filter((each) => each !== "" && !COMMENT.test(each));
    return { name, first, last, body, isSkipped: head.some((each) => SKIPPED.test(each)) };
  });
}

/** The last line of what opens at this one, going by indentation. */
export function endOfBlock(lines: readonly string[], at: number): number {
  const depthOf = (index: number) => (lines[index] ?? "").search(/\S/);
  let last = at;
  for (let index = at + 1; index < lines.length; index += 1) {
    if (depthOf(index) < 0) continue;
    const closes = depthOf(index) === depthOf(at) && /^\s*([)\]}{]|where\b)/.test(lines[index] ?? "");
    if (depthOf(index) <= depthOf(at) && !closes) break;
    last = index;
  }
  return last;
}

export function isAssertion(line: string): boolean {
  return ASSERTION.test(line) && !ALWAYS_TRUE.test(line.trim());
}

/** Whether it gets as far as an assertion. */
export function asserts({ body }: TestBlock): boolean {
  const leaves = body.findIndex((line, at) => LEAVES.test(line) && !/^(if|else|elif|\})/.test(body[at - 1] ?? ""));
  return body.slice(0, leaves < 0 ? undefined : leaves).some(isAssertion);
}

/** The functions to which a test may have handed its assertions. */
export function assertingFunctionsIn(text: string): string[] {
  const lines = text.split("\n");
  return lines.flatMap((line, at) => {
    const [, declared, assigned] = /\b(?:function|def|fn|func|fun|void) (\w+)|\bconst (\w+) = .*=>/.exec(line) ?? [];
    const name = declared ?? assigned;
    return name && lines.slice(at, endOfBlock(lines, at) + 1).some(isAssertion) ? name : [];
  });
}

/** The share of the first one's words that the second has too. */
export function likeness(one: TestBlock, other: TestBlock): number {
  const wordsOf = ({ body }: TestBlock): string[] => body.join(" ").match(/[\p{L}\p{N}_]+/gu) ?? [];
  const [words, spare] = [wordsOf(one), wordsOf(other)];
  const kept = words.filter((word) => spare.includes(word) && spare.splice(spare.indexOf(word), 1));
  return words.length === 0 ? 1 : kept.length / words.length;
}
