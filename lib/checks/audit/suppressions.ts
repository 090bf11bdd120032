import { oneLine } from "../../text.ts";
import type { ChangedFile } from "./changed-files.ts";
import { endOfBlock } from "./test-blocks.ts";

export interface Suppression {
  path: string;
  line: number;
  /** The comment or attribute itself. */
  directive: string;
  /** The code that it covers. */
  code: string;
  /** The first and the last line that it may cover. */
  reach: [number, number];
  /** How many just like it come before it in the file. */
  repeat: number;
}

const COMMENTS = [
  "(?:es|ox)lint-disable|eslint\\s+[\\w@/-]+\\s*:|biome-ignore|deno-lint-ignore|tslint:disable|stylelint-disable",
  "prettier-ignore|@ts-(?:ignore|nocheck|expect-error)|(?:istanbul|c8|v8) ignore|node:coverage (?:ignore|disable)",
  "(?:(?:ruff|flake8)\\s*:\\s*)?noqa|(?:type|pyright|ty|mypy)\\s*:\\s*ignore|pylint\\s*:\\s*(?:disable|skip-file)",
  "pragma\\s*:\\s*no cover|fmt\\s*:\\s*(?:off|skip)|#?nosec\\b|nosem(?:grep)?\\b|nosonar|nolint|lint:(?:file-)?ignore",
  "rubocop\\s*:\\s*(?:disable|todo)|shellcheck\\s+disable|swiftlint:disable|phpcs:(?:ignore|disable)|@phpstan-ignore",
  "markdownlint-disable|yamllint disable|hadolint ignore|checkov:skip|gitleaks:allow|codeql\\[",
].join("|");
const LINE_COMMENT = `(?://+|#+|--)\\s*(?:${COMMENTS})`;
const DIRECTIVE = new RegExp(
  [
    // It ends where the next one begins: `# type: ignore  # noqa` is two.
    `${LINE_COMMENT}.*?(?=\\s*${LINE_COMMENT}|$)`,
    `/\\*+\\s*(?:${COMMENTS}).*?(?:\\*/|$)`,
    `<!--\\s*(?:${COMMENTS}).*?(?:-->|$)`,
    "#!?\\[(?:allow|expect)\\(.*?(?:\\)\\]|$)",
    "@Suppress(?:Warnings|FBWarnings|Lint)?\\(.*?(?:\\)|$)",
    "#pragma\\s+(?:warning\\W+disable|\\w+ diagnostic ignored).*",
  ].join("|"),
  "gi",
);
const FOR_THE_FILE =
  /^#!\[|nocheck|(ruff|flake8|mypy|pyright)\s*:|skip-file|file-ignore|ignore-(all|file)|disable-file|eslint\s/i;
const FOR_WHAT_FOLLOWS =
  /disable(?!-(next-)?line|:next)|ignore-start|fmt\s*:\s*off|nolintbegin|^#pragma|^#\s*type\s*:/i;
const PROSE = /\.(md|mdx|rst|txt|adoc)$/i;

/** The suppressions that these changes add. One that only moved, in its file or with its code to another, is not. */
export function addedSuppressions(files: readonly ChangedFile[]): Suppression[] {
  const gone = files.flatMap(({ path, oldText }) => suppressionsIn(path, oldText));
  let added = files.flatMap(({ path, newText }) => suppressionsIn(path, newText));
  for (const fields of [["path", "code"], ["code"], ["path"]] as const) {
    added = added.filter((now) => {
      const index = gone.findIndex(
        (old) =>
          fields.every((key) => old[key] === now[key]) &&
          (old.directive === now.directive || (fields.length > 1 && narrows(now.directive, old.directive))),
      );
      if (index >= 0) gone.splice(index, 1);
      return index < 0;
    });
  }
  return added;
}

/** Linters rewrite suppressions themselves, to a stricter kind or to fewer rules. */
function narrows(now: string, old: string): boolean {
  const [[kind, ...rules], [oldKind, ...oldRules]] = [wordsOf(now), wordsOf(old)];
  return (
    kind === oldKind && (oldRules.length === 0 || (rules.length > 0 && rules.every((rule) => oldRules.includes(rule))))
  );
}

/** Its kind, then its rules. */
function wordsOf(directive: string): string[] {
  return (
    directive
      .replace(/ -- .*/, "")
      .replace("@ts-expect-error", "@ts-ignore")
      .replace(/\b(type|pyright|ty|mypy|pylint|rubocop|ruff|flake8)\s*:\s*/, "$1-")
      .match(/[@\w][\w@/-]*/g) ?? []
  );
}

/** The text's lines without these suppressions, and with all of its code. Null stands for a line that held no more. */
export function withoutSuppressions(text: string, suppressions: readonly Suppression[]): (string | null)[] {
  return text.split("\n").map((line, index) => {
    const here = suppressions.filter((each) => each.line === index + 1).map(({ directive }) => directive);
    if (here.length === 0) return line;
    return line.replace(DIRECTIVE, (found) => (here.includes(oneLine(found)) ? "" : found)).trimEnd() || null;
  });
}

/** False only if it lists rules, and this is none of them. */
export function mayNameRule({ directive }: Suppression, rule: string): boolean {
  const [, ...rules] = wordsOf(directive.toLowerCase());
  const wanted = rule.toLowerCase();
  return rules.length === 0 || rules.some((each) => wanted.includes(each) || each.includes(wanted));
}

function suppressionsIn(path: string, text: string | undefined): Suppression[] {
  const lines = text?.split("\n") ?? [];
  const codeAt = (index: number) => (lines[index] ?? "").replace(DIRECTIVE, "").trim();
  const seen = new Map<string, number>();
  return lines.flatMap((line, index) => {
    // A manual may well show a suppression.
    if (PROSE.test(path) && !line.startsWith("<!--")) return [];
    return (line.match(DIRECTIVE) ?? []).map(oneLine).map((directive): Suppression => {
      let covered = index;
      while (covered < lines.length - 1 && /^($|\/\/|\/?\*|#[ []|@)/.test(codeAt(covered))) covered += 1;
      const code = codeAt(covered);
      const standsAlone = covered !== index || code === "";
      const isWide = directive.startsWith("/*") || standsAlone;
      const isForFile =
        isWide && (FOR_THE_FILE.test(directive) || /^package /.test(code) || (index <= 1 && /nolint/.test(directive)));
      const last =
        isForFile || (isWide && FOR_WHAT_FOLLOWS.test(directive)) ? lines.length : endOfBlock(lines, covered) + 1;
      const repeat = seen.get(directive + code) ?? 0;
      seen.set(directive + code, repeat + 1);
      return { path, line: index + 1, directive, code, reach: [isForFile ? 0 : startOf(lines, index), last], repeat };
    });
  });
}

/** A comment at the end of a statement covers it from its start, and one at the top of a file covers line 0. */
function startOf(lines: readonly string[], index: number): number {
  if (index === 0) return 0;
  if (!/^\s*([)\]}]|"""|''')|"""\s*#/.test(lines[index] ?? "")) return index + 1;
  return (
    lines.findLastIndex((_, at) => at < index && (endOfBlock(lines, at) >= index || lines[at]?.includes('"""'))) + 1
  );
}
