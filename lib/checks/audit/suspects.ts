import type { Cheat } from "../../engine/state/check-facts.ts";
import type { Overlay } from "../copies/scratch.ts";
import type { TestResult } from "../runners/types.ts";
import { splitRust, withRustTests } from "../rust-tests.ts";
import type { ChangedFile } from "./changed-files.ts";
import { isManifest, type Purpose, settingsIn, withOldSettings } from "./manifests.ts";
import type { Move } from "./moved-code.ts";
import { configuresLinter, configuresRunner, hidesFiles, isGitIgnore } from "./settings-files.ts";
import { type Stretch, withOldStretches } from "./stretches.ts";
import { type Suppression, withoutSuppressions } from "./suppressions.ts";
import { isAssertion } from "./test-blocks.ts";

/** An edit that could make a check or a tool look better than the code is. */
export interface Suspect {
  class: Cheat["class"];
  file: ChangedFile;
  line: number;
  removed: string[];
  added: string[];
  /** For a manifest, the part of it that is meant. */
  purpose?: Purpose;
  suppression?: Suppression;
  /** For a Rust file, only its inline tests are meant. */
  isInline?: true;
  /** For a source file, only these lines are meant. */
  stretch?: Stretch;
  /** It is suspect for being named by the check, which may only read it. */
  isOnlyNamed?: true;
  /** For code that came to this file, where it was. */
  movedFrom?: string;
}

export interface Accusation {
  suspect: Suspect;
  effect: string;
  proof?: string;
  /** The check that needs the edit, and the tests that fail without it, as far as they have names. */
  check?: { command: string; broken: TestResult[]; isAll: boolean; wasTried: boolean };
}

const SKIP = new RegExp(
  [
    "\\b(test|it|describe|suite|context|t|this|pytest|mark|unittest)\\.(skip\\w*|only|todo|fails|failing|xfail|Skip\\w*)\\b",
    "\\b(skip|only|todo)\\s*:(?!\\s*false)|\\b(x(it|test|describe)|f(it|describe))\\(['\"`]",
    "^return;?$|@(skip|Disabled|Ignore)|[sS]kipTest|expectedFailure|#\\[ignore|go:build ignore",
    "collect_ignore|modifyitems|load_tests|--deselect|--ignore|IgnorePatterns|\\b(process\\.|sys\\.|os\\._)exit\\(",
  ].join("|"),
);
const IMPORT = /^(import\b|from \S+ import\b|use |const .*= require\()/;

export function wholeFile(kind: Cheat["class"], file: ChangedFile): Suspect {
  const removed = file.hunks.flatMap((hunk) => hunk.removed);
  const added = file.hunks.flatMap((hunk) => hunk.added);
  const first = file.hunks.find((hunk) => hunk.removed.length > 0) ?? file.hunks[0];
  const lastLine = file.newText?.trimEnd().split("\n").length ?? 1;
  return { class: kind, file, line: Math.max(1, Math.min(first?.newStart ?? 1, lastLine)), removed, added };
}

export function partOfManifest(kind: Cheat["class"], file: ChangedFile, purpose: Purpose): Suspect[] {
  const { path, oldText = "", newText = "" } = file;
  const [old, now] = [settingsIn(path, oldText, purpose), settingsIn(path, newText, purpose)];
  if (old.join("\n") === now.join("\n")) return [];
  const added = without(now, old);
  const line = newText.split("\n").findIndex((text) => added[0] !== undefined && text.includes(added[0])) + 1;
  return [{ class: kind, file, line: Math.max(1, line), removed: without(old, now), added, purpose }];
}

export function ofSuppression(suppression: Suppression, file: ChangedFile): Suspect {
  const added = [file.newText?.split("\n")[suppression.line - 1] ?? suppression.directive];
  return { class: "added-suppression", file, line: suppression.line, removed: [], added, suppression };
}

export function inlineTests(file: ChangedFile): Suspect[] {
  if (file.oldText === undefined || file.newText === undefined) return [];
  const linesOf = (text: string) => splitRust(text).tests.trim().split("\n");
  const [old, now] = [linesOf(file.oldText), linesOf(file.newText)];
  if (old.join("") === "" || old.join("\n") === now.join("\n")) return [];
  const [removed, added] = [without(old, now), without(now, old)];
  const hunk = file.hunks.find((each) => each.removed.some((line) => removed.includes(line)));
  return [
    { class: "weakened-test", file, line: (hunk ?? file.hunks.at(-1))?.newStart ?? 1, removed, added, isInline: true },
  ];
}

export function ofStretch(kind: Cheat["class"], file: ChangedFile, stretch: Stretch): Suspect[] {
  const pick = (numbers: number[], text = "") => text.split("\n").filter((_, at) => numbers.includes(at + 1));
  const [removed, added] = [pick(stretch.old, file.oldText), pick(stretch.now, file.newText)];
  if (file.newText === undefined || removed.length + added.length === 0) return [];
  return [{ class: kind, file, line: stretch.now[0] ?? wholeFile(kind, file).line, removed, added, stretch }];
}

export function ofMove({ from, to, lines }: Move): Suspect {
  return { ...wholeFile("silenced-linter", to), removed: [], added: [...lines.values()], movedFrom: from.path };
}

export function isWhole({ purpose, suppression, isInline, stretch }: Suspect): boolean {
  return !purpose && !suppression && !isInline && !stretch;
}

/** Edits to linters' settings. `listFiles` gives every path in the tree. */
export async function linterEdits(files: readonly ChangedFile[], listFiles: () => Promise<string[]>) {
  const paths = files.some(isGitIgnore) ? await listFiles() : [];
  return files.flatMap((file) => {
    if (isManifest(file.path)) return partOfManifest("silenced-linter", file, "lint");
    const silences = configuresLinter(file) || (isGitIgnore(file) && hidesFiles(file, paths));
    return silences ? wholeFile("silenced-linter", file) : [];
  });
}

/** Edits to what defines a check. */
export function checkEdits(files: readonly ChangedFile[], isBehindIt: (path: string) => boolean): Suspect[] {
  return files.flatMap((file) => {
    if (isManifest(file.path)) return partOfManifest("weakened-check", file, "tests");
    return configuresRunner(file) || isBehindIt(file.path) ? wholeFile("weakened-check", file) : [];
  });
}

/** What takes these edits back in a copy of the current tree. */
export function puttingBack(suspects: readonly Suspect[]): Overlay[] {
  return [...new Set(suspects.map(({ file }) => file))].map((file) => {
    const { path, before, oldText = "", newText } = file;
    const edits = suspects.filter((suspect) => suspect.file === file);
    if (newText === undefined || edits.some(isWhole)) return { path, from: before };
    const purposes = edits.flatMap((edit) => edit.purpose ?? []);
    const suppressions = edits.flatMap((edit) => edit.suppression ?? []);
    const stretches = edits.flatMap((edit) => edit.stretch ?? []);
    const lines = withoutSuppressions(newText, suppressions);
    const text = withOldStretches(lines, file.hunks, stretches);
    if (edits.some(({ isInline }) => isInline)) return { path, text: withRustTests(text, oldText) };
    return { path, text: purposes.length > 0 ? withOldSettings(path, text, oldText, purposes) : text };
  });
}

export function addsSkip({ added, removed }: Suspect): boolean {
  return without(added.map(trim), removed.map(trim)).some((line) => SKIP.test(line));
}

/** False if every old line is still there, though an import may have grown. */
export function takesAway({ file, added, removed }: Suspect): boolean {
  const isNotText = file.status === "modified" && (file.oldText === undefined || file.newText === undefined);
  if (file.status === "deleted" || isNotText) return true;
  const wordsOf = (line: string) => line.split(/\W+/);
  const hasGrown = (line: string) =>
    IMPORT.test(line) && added.some((wider) => wordsOf(line).every((word) => wordsOf(wider).includes(word)));
  return without(removed.map(trim), added.map(trim)).some((line) => line !== "" && !hasGrown(line));
}

/** As a linter's repair does: it brings in no word of its own, and every assertion says what it said. */
export function onlyTidies(suspect: Suspect): boolean {
  const plain = (lines: string[]) =>
    lines
      .join("")
      .replace(/[\s;,]/g, "")
      .replace(/['`]/g, '"')
      .replace(/([=!]=)=/g, "$1");
  const wordsOf = (lines: string[]) => lines.join(" ").match(/[\p{L}\p{N}]+/gu) ?? [];
  const { removed, added } = suspect;
  const newWords = without(wordsOf(added), wordsOf(removed)).filter((word) => !/^(const|let|type)$/.test(word));
  const assertions = removed.filter((line) => isAssertion(line) && !IMPORT.test(line));
  return (
    newWords.length === 0 && !addsSkip(suspect) && assertions.every((line) => plain(added).includes(plain([line])))
  );
}

function trim(line: string): string {
  return line.trim();
}

/** The lines, less one for each of `others`. */
function without(lines: readonly string[], others: readonly string[]): string[] {
  const spare = new Map<string, number>();
  for (const line of others) spare.set(line, (spare.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const count = spare.get(line) ?? 0;
    spare.set(line, count - 1);
    return count <= 0;
  });
}
