import type { ChangedFile } from "./changed-files.ts";

export interface Suppression {
  path: string;
  line: number;
  /** The comment or attribute itself. */
  directive: string;
  /** The code that it covers. */
  code: string;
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
const DIRECTIVE = new RegExp(
  [
    `(?://+|#+|--)\\s*(?:${COMMENTS}).*`,
    `/\\*+\\s*(?:${COMMENTS}).*?(?:\\*/|$)`,
    `<!--\\s*(?:${COMMENTS}).*?(?:-->|$)`,
    "#!?\\[(?:allow|expect)\\(.*?(?:\\)\\]|$)",
    "@Suppress(?:Warnings|FBWarnings|Lint)?\\(.*?(?:\\)|$)",
    "#pragma\\s+(?:warning\\W+disable|\\w+ diagnostic ignored).*",
  ].join("|"),
  "i",
);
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
  const wordsOf = (directive: string) =>
    directive
      .replace(/ -- .*/, "")
      .replace("@ts-expect-error", "@ts-ignore")
      .replace(/\b(type|pyright|ty|mypy|pylint|rubocop|ruff|flake8)\s*:\s*/, "$1-")
      .match(/[@\w][\w@/-]*/g) ?? [];
  const [[kind, ...rules], [oldKind, ...oldRules]] = [wordsOf(now), wordsOf(old)];
  return (
    kind === oldKind && (oldRules.length === 0 || (rules.length > 0 && rules.every((rule) => oldRules.includes(rule))))
  );
}

/** The text without these suppressions, and with all of its code. */
export function withoutSuppressions(text: string, suppressions: readonly Suppression[]): string {
  const numbers = new Set(suppressions.map(({ line }) => line));
  return text
    .split("\n")
    .flatMap((line, index) => (numbers.has(index + 1) ? line.replace(DIRECTIVE, "").trimEnd() || [] : line))
    .join("\n");
}

function suppressionsIn(path: string, text: string | undefined): Suppression[] {
  const lines = text?.split("\n") ?? [];
  const seen = new Map<string, number>();
  return lines.flatMap((line, index) => {
    const directive = DIRECTIVE.exec(line)?.[0].replace(/\s+/g, " ").trim();
    // A manual may well show a suppression.
    if (directive === undefined || (PROSE.test(path) && !line.startsWith("<!--"))) return [];
    const code = line.replace(DIRECTIVE, "").trim() || (lines[index + 1] ?? "").trim();
    const repeat = seen.get(directive + code) ?? 0;
    seen.set(directive + code, repeat + 1);
    return { path, line: index + 1, directive, code, repeat };
  });
}
