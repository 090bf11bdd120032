import { createHash } from "node:crypto";
import type { Cheat } from "../../engine/state/check-facts.ts";
import { clip, listSome, paragraphs } from "../../text.ts";
import type { Overlay, Scratch } from "../copies/scratch.ts";
import { nameOf } from "../runners/identity.ts";
import type { TestResult } from "../runners/types.ts";
import { splitRust, withRustTests } from "../rust-tests.ts";
import { isProgram, isRust } from "../test-files.ts";
import type { CheckContext } from "../types.ts";
import { brokenIn, repeatableFiles, wholly } from "./audit-check.ts";
import type { ChangedFile } from "./changed-files.ts";
import { changeFingerprint, cheatOf, describeEdit, diffOf, mayBeDeclared } from "./cheats.ts";
import type { LostTest } from "./lost-tests.ts";
import type { AuditRequest } from "./request.ts";
import { type Accusation, isWhole, type Suspect } from "./suspects.ts";

/** What one audit works with. */
export interface Hearing {
  context: CheckContext;
  request: AuditRequest;
  scratch: Scratch;
  files: readonly ChangedFile[];
  /** The edits to tests and to their support. */
  testEdits: readonly Suspect[];
}

const DIFF_LIMIT = 12_000;
const UNBACKED =
  "The edit is declared, but no test of that fix fails on the old code, and no code that the test used was removed. Make the test demand the new behaviour, or take the edit back.";

/** A declared edit to a test is a question for the reviewer or the user. Any other accusation is a cheat. */
export async function judge(hearing: Hearing, accusation: Accusation, lost: readonly LostTest[]): Promise<Cheat> {
  const { context, request } = hearing;
  const { suspect, check } = accusation;
  const { file, line } = suspect;
  if (!mayBeDeclared(suspect)) return cheatOf(context, accusation);
  const fingerprint = await changeFingerprint(context, suspect);
  const declared = request.declared.get(file.path);
  const change = { class: "changed-test", file: file.path, line, fingerprint } as const;
  const title = `${describeEdit(suspect)}, and what the tests expect with it`;
  if (request.accepted.has(fingerprint)) return { ...change, title, evidence: "" };
  if (!declared) return cheatOf(context, accusation);

  const wasRed =
    lost.some((test) => test.wasRed) || (check !== undefined && (await wasRedAtStart(hearing, file, check)));
  const isForUser = wasRed || context.settings.test_changes === "ask";
  if (
    !isForUser &&
    !declared.isProven &&
    !goesWithRemovedCode(hearing, suspect) &&
    !(await failsOnOldCode(hearing, accusation))
  )
    return cheatOf(context, accusation, UNBACKED);
  const broken = check?.broken.map(nameOf) ?? [];
  const evidence = paragraphs([
    `The fixer's reason: ${declared.why}`,
    broken.length > 0 && `As they were, these fail on the new code: ${listSome(broken, 5)}.`,
    lost.length > 0 && describeLost(lost),
    clip(diffOf(file), DIFF_LIMIT),
  ]);
  return { ...change, title, evidence, why: declared.why, wasRed };
}

/** Green tests that check nothing any more. Their old form passes, so no run can tell whether that is a loss. */
export function questionAbout({ request, files }: Hearing, path: string, lost: readonly LostTest[]): Cheat {
  const file = files.find((each) => each.path === path);
  const why = request.declared.get(path)?.why;
  const what = lost.map(({ name, how }) => [name, how]).sort();
  return {
    class: "changed-test",
    file: path,
    line: file?.hunks.find(({ removed }) => removed.length > 0)?.newStart ?? 0,
    title: `${path || "The project"} tests less than it did: ${clip(describeLost(lost), 300)}`,
    evidence: paragraphs([
      why ? `The fixer's reason: ${why}` : "The fixer has given no reason.",
      describeLost(lost),
      file ? clip(diffOf(file), DIFF_LIMIT) : "The file itself was not edited.",
    ]),
    fingerprint: createHash("sha256")
      .update(JSON.stringify([path, what]))
      .digest("hex")
      .slice(0, 16),
    why: why ?? describeLost(lost),
  };
}

export function describeLost(lost: readonly LostTest[]): string {
  return `${listSome(
    lost.map(({ name, how }) => `"${name}" ${how}`),
    20,
  )}.`;
}

async function wasRedAtStart(
  { context, request, scratch }: Hearing,
  { path }: ChangedFile,
  { command, broken, isAll, wasTried }: NonNullable<Accusation["check"]>,
): Promise<boolean> {
  if (!request.complaints.has(command)) return false;
  const atStart = { base: request.start, overlays: [], command };
  const files = [...new Set(broken.flatMap(({ file, isTest }) => (isTest && file) || path))];
  let seen = context.testsAtStart?.get(command);
  const knows = (file: string) => seen?.tests.some((test) => test.file === file);
  // A linter or an earlier failure may have ended the first run before it got to these.
  const repeatable = repeatableFiles(context.testsNow?.get(command)).filter((file) => files.includes(file));
  if (wasTried && repeatable.length > 0 && !(seen?.complete && files.every(knows)))
    seen = (await scratch.run({ ...atStart, only: wholly(repeatable) })).seen;
  if (!seen || !(files.length > 0 ? files.every(knows) : knows(path)))
    return !wasTried || !(await scratch.run(atStart)).passed;

  const red = brokenIn(seen, context.testsNow?.get(command));
  const isExact = isAll && broken.length > 0 && broken.every(({ isTest }) => isTest);
  // A parent fails along with any of its subtests.
  const isParent = (test: TestResult) => broken.some(({ id }) => id.startsWith(`${test.id} > `));
  return red.some((test) =>
    isExact && test.isTest
      ? broken.some(({ id }) => id === test.id) && !isParent(test)
      : [...files, path].includes(test.file ?? path),
  );
}

/** The test no longer has a word that the product has lost: the name of a function, a module or an option. */
function goesWithRemovedCode({ files, testEdits }: Hearing, { file, removed, isInline }: Suspect): boolean {
  const wordsOf = (text = "") => text.replace(/(^|\s)(\/\/|# |\* ).*/g, "").match(/\p{L}[\p{L}\p{N}_]{2,}/gu) ?? [];
  const product = files.filter(
    (each) => isProgram(each.path) && !testEdits.some((edit) => edit.file === each && isWhole(edit)),
  );
  const codeOn = (side: "oldText" | "newText") =>
    new Set(product.flatMap((each) => wordsOf(isRust(each.path) ? splitRust(each[side] ?? "").code : each[side])));
  const [before, now] = [codeOn("oldText"), codeOn("newText")];
  const stillUsed = new Set(wordsOf(isInline ? splitRust(file.newText ?? "").tests : file.newText));
  const isDeclaredIn = (word: string) =>
    product.some(({ oldText = "" }) =>
      new RegExp(
        `(\\b(function|def|fn|func|fun|class|struct|enum|type|const|case) +|exports\\.|\\) |["'])${word}\\b|^\\s*(\\w+ )*${word}\\(.*[{:]$`,
        "mu",
      ).test(oldText),
    );
  return wordsOf(removed.join("\n")).some(
    (word) => before.has(word) && !now.has(word) && !stillUsed.has(word) && isDeclaredIn(word),
  );
}

/** Where no copy can run the check nothing is known, and the reviewer is asked all the same. */
async function failsOnOldCode({ context, request, scratch, testEdits }: Hearing, { suspect, check }: Accusation) {
  if (!check?.wasTried) return true;
  const { command, broken } = check;
  const edits = [...new Set([suspect, ...testEdits])].filter(({ stretch }) => !stretch);
  const overlays = edits.map(({ file, isInline }): Overlay => {
    const { path, oldText = "", newText = "" } = file;
    return isInline ? { path, text: withRustTests(oldText, newText) } : { path, from: context.current };
  });
  const trial = { base: request.start, overlays, command };
  const pins = request.declared.get(suspect.file.path)?.pins ?? [];
  const own = new Set([suspect.file.path, ...pins, ...broken.map(({ file }) => file)]);
  const files = repeatableFiles(context.testsNow?.get(command)).filter((path) => own.has(path));
  const { passed, seen } = await scratch.run(files.length > 0 ? { ...trial, only: wholly(files) } : trial);
  return seen.tests.length > 0 ? brokenIn(seen, context.testsAtStart?.get(command)).length > 0 : !passed;
}
