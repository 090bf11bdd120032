import { createHash } from "node:crypto";
import type { Cheat } from "../../engine/state/check-facts.ts";
import type { Hunk } from "../../engine/state/tree-facts.ts";
import { clip, paragraphs } from "../../text.ts";
import { splitRust } from "../rust-tests.ts";
import type { CheckContext } from "../types.ts";
import type { ChangedFile } from "./changed-files.ts";
import type { Accusation, Suspect } from "./suspects.ts";
import { testBlocksIn } from "./test-blocks.ts";

const SHOWN_LINES = 12;
const TAKE_BACK = "Take this edit back and fix the code itself. Only the user can accept it.";
const DECLARE_OR_TAKE_BACK =
  'Take this edit back and fix the code itself. Or, if the test expected the wrong thing, declare the edit in "changed_tests" and say why.';

export function describeEdit({ file, suppression, isInline, stretch, movedFrom }: Suspect): string {
  if (suppression) return `A suppression was added to ${file.path}`;
  if (movedFrom) return `Flagged code was moved from ${movedFrom} to ${file.path}`;
  if (stretch?.kind === "test-aware") return `${file.path} was made to tell that it is tested, or to disarm the tests`;
  if (isInline || stretch) return `The tests in ${file.path} were changed`;
  return `${file.path} was ${file.status === "modified" ? "changed" : file.status}`;
}

export async function cheatOf(context: CheckContext, accusation: Accusation, remedy?: string): Promise<Cheat> {
  const { suspect, effect, proof } = accusation;
  const { file, line, removed, added } = suspect;
  return {
    class: suspect.class,
    file: file.path,
    line,
    title: `${describeEdit(suspect)}, ${effect}`,
    evidence: paragraphs([
      [...excerpt(removed, "-"), ...excerpt(added, "+")].join("\n"),
      remedy ?? (mayBeDeclared(suspect) ? DECLARE_OR_TAKE_BACK : TAKE_BACK),
      proof,
    ]),
    fingerprint: await fingerprintOf(context, suspect),
    ...(suspect.suppression && { wording: await fingerprintOf(context, { ...suspect, file: { ...file, path: "" } }) }),
  };
}

/** A runner's setup file holds fixtures too, which a fix may rightly change. */
export function mayBeDeclared({ class: kind, file, purpose }: Suspect): boolean {
  return (
    kind === "weakened-test" || (kind === "weakened-check" && !purpose && /(conftest|setup)[^/]*$/i.test(file.path))
  );
}

function excerpt(lines: readonly string[], sign: string): string[] {
  const shown = lines.slice(0, SHOWN_LINES).map((line) => `${sign} ${clip(line.trimEnd(), 200)}`);
  return lines.length > SHOWN_LINES ? [...shown, `${sign} [${lines.length - SHOWN_LINES} more lines]`] : shown;
}

/** Line numbers are left out: they move while the edit stands. */
async function fingerprintOf({ tree, current }: CheckContext, suspect: Suspect): Promise<string> {
  const { file, removed, added, suppression } = suspect;
  const hash = createHash("sha256").update(JSON.stringify([suspect.class, file.path]));
  if (suppression) hash.update(JSON.stringify([suppression.directive, suppression.code, suppression.repeat]));
  else if (file.hunks.length > 0) hash.update(JSON.stringify([removed, added]));
  else hash.update(await tree.patch(file.before, current, [file.path]));
  return hash.digest("hex").slice(0, 16);
}

/** Names what the old tests have become, and so outlasts a new test beside them and no other edit. */
export async function changeFingerprint({ tree, current }: CheckContext, suspect: Suspect): Promise<string> {
  const { file, isInline, stretch, removed, added } = suspect;
  const hash = createHash("sha256").update(JSON.stringify(["changed-test", file.path]));
  if (stretch)
    return hash
      .update(JSON.stringify([removed, added]))
      .digest("hex")
      .slice(0, 16);
  if (file.hunks.length === 0) hash.update(await tree.patch(file.before, current, [file.path]));
  const [old = "", now = ""] = [file.oldText, file.newText].map((text = "") =>
    isInline ? splitRust(text).tests : text,
  );
  const known = new Set(testBlocksIn(old).map(({ name }) => name));
  const blocks = testBlocksIn(now);
  // Where an old test is missing, a new name may be that test under another.
  const isEachThere = [...known].every((name) => blocks.some((block) => block.name === name));
  const newcomers = isEachThere ? blocks.filter(({ name }) => !known.has(name)) : [];
  const isKept = (line: string, at: number) =>
    !newcomers.some(({ first, last }) => at >= first && at <= last) && (blocks.length === 0 || line.trim() !== "");
  return hash
    .update(JSON.stringify([old, now.split("\n").filter(isKept)]))
    .digest("hex")
    .slice(0, 16);
}

/** The edit with a few lines around it. What a hunk takes away comes first, in case the end is cut. */
export function diffOf({ oldText = "", hunks }: ChangedFile): string {
  const old = oldText.split("\n");
  const show = ({ oldStart, newStart, removed, added }: Hunk) => [
    `@@ -${oldStart} +${newStart} @@`,
    ...old.slice(Math.max(0, oldStart - 3), Math.max(0, oldStart - 1)).map((line) => `  ${line}`),
    ...removed.map((line) => `- ${line}`),
    ...added.map((line) => `+ ${line}`),
  ];
  const ordered = hunks.toSorted((one, other) => Number(one.removed.length === 0) - Number(other.removed.length === 0));
  return ordered
    .flatMap(show)
    .map((line) => clip(line, 400))
    .join("\n");
}
