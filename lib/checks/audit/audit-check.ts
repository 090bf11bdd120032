import { listSome } from "../../text.ts";
import type { Scratch } from "../copies/scratch.ts";
import type { Checked } from "../run-check.ts";
import type { Observation } from "../runners/observe.ts";
import type { TestResult, Wanted } from "../runners/types.ts";
import { isProgram, soundsLikeSupport } from "../test-files.ts";
import type { CheckContext } from "../types.ts";
import { type Blamed, blame } from "./blame.ts";
import { describeEdit } from "./cheats.ts";
import { coversOldCode, mentions } from "./linters.ts";
import { type Accusation, addsSkip, onlyTidies, puttingBack, type Suspect, takesAway } from "./suspects.ts";
import { useOf } from "./tripwire.ts";

export interface CheckAudit {
  command: string;
  /** What it printed when it was last red in this series, if it has been. */
  complaint: string | undefined;
  /** New tests first, then changed tests, then settings: each may depend on what follows it. */
  suspects: readonly Suspect[];
}

const WANTS_MORE_TESTS =
  /coverage.*(threshold|not met|not reached|not meet|less than)|fail.under|no tests? (files? )?(ran|found|collected)|could not find '|start directory is not importable/i;
const A_TEST_FAILED = /\b[1-9]\d* (failed|failing)|^\s*not ok |^FAILED|AssertionError/m;

/** Runs one passing check with the suspect edits taken back, and names those that it cannot do without. */
export async function auditCheck(
  context: CheckContext,
  scratch: Scratch,
  { command, complaint, suspects }: CheckAudit,
): Promise<{ accusations: Accusation[]; notes: string[] }> {
  const wasRed = complaint !== undefined;
  // New tests are taken out with the rest, since they may lean on a new helper. Alone they seldom call for a run.
  const accusable = suspects.filter((suspect) => !isNewTest(suspect) || wasRed || addsSkip(suspect));
  if (accusable.length === 0) return { accusations: [], notes: [] };
  const trial = (edits: readonly Suspect[]) => ({ base: context.current, overlays: puttingBack(edits), command });
  const check = `\`${command}\``;

  if (!(await scratch.run(trial(suspects))).passed) {
    const control = await scratch.run(trial([]));
    if (!control.passed) return failSafe(context, accusable, control, wasRed);
    // Once more, so that a flaky test accuses nobody.
    await scratch.runAgain(trial(suspects));
  }
  const blamed = await blame(suspects, (edits) => scratch.run(trial(edits)));
  const accusations: Accusation[] = [];
  for (const each of blamed.filter(({ suspect }) => accusable.includes(suspect))) {
    const { suspect, failure } = each;
    if (isForNewCode(suspect, failure, complaint ?? "")) continue;
    const tested = suspect.class === "weakened-test" ? await testOldForm(context, scratch, each) : failure;
    const broken = brokenIn(tested.seen, context.testsNow?.get(command));
    if (broken.length === 0 && (await isRepair(context, scratch, each, tested))) continue;
    if (tested.seen.complete && wereExpectedToFail(context, command, broken)) continue;
    const shown = broken.length > 0 ? tested : failure;
    accusations.push({
      suspect,
      effect: `and ${check} passes only because of that`,
      proof: `With the edit taken back in a copy, it fails (${shown.ending}):\n${shown.output}`,
      check: { command, broken, isAll: tested.seen.complete, wasTried: true },
    });
  }
  const notes = (blamed.length > 0 ? [] : accusable)
    .filter((suspect) => suspect.class === "weakened-check" && !suspect.isOnlyNamed && takesAway(suspect))
    .map((suspect) => `${describeEdit(suspect)}, so less may be checked now. ${check} passes without that edit too.`);
  return { accusations, notes };
}

/** A strict expected failure turns red once the defect is fixed, and taking its mark off only demands more. */
function wereExpectedToFail({ testsAtStart, testsNow }: CheckContext, command: string, broken: TestResult[]): boolean {
  const statusIn = (seen: typeof testsNow, { id }: TestResult) =>
    seen?.get(command)?.tests.find((test) => test.id === id)?.status;
  return (
    broken.length > 0 &&
    broken.every((test) => statusIn(testsAtStart, test) === "skipped" && statusIn(testsNow, test) === "passed")
  );
}

/** What failed in a run, and does not fail in the other one anyway. */
export function brokenIn({ tests }: Observation, anyway: Observation | undefined): TestResult[] {
  const isBroken = ({ status }: TestResult) => status === "failed" || status === "did-not-load";
  const known = new Set(anyway?.tests.filter(isBroken).map(({ id }) => id));
  return tests.filter((test) => isBroken(test) && !known.has(test.id));
}

/** The files whose tests can be run by themselves. */
export function repeatableFiles(seen: Observation | undefined): string[] {
  const tests = seen?.invocations.flatMap(({ command, tests: ran }) => (command ? ran : [])) ?? [];
  return [...new Set(tests.flatMap(({ file }) => file ?? []))];
}

export function wholly(files: readonly string[]): Wanted[] {
  return files.map((file) => ({ file }));
}

/** In `make lint test` a linter may end the check before any test has run, so then the tests are run by themselves. */
async function testOldForm(context: CheckContext, scratch: Scratch, { suspect, failure, takenBack }: Blamed<Suspect>) {
  const { command } = failure;
  const now = context.testsNow?.get(command);
  const all = repeatableFiles(now);
  const files = all.includes(suspect.file.path) ? [suspect.file.path] : all;
  const haveRun = files.every((path) => failure.seen.tests.some(({ file }) => file === path));
  if (haveRun || brokenIn(failure.seen, now).length > 0) return failure;
  return scratch.run({ base: context.current, overlays: puttingBack(takenBack), command, only: wholly(files) });
}

/** The check needs the edit, yet no named test fails without it: to a linter a test is code like any other. */
async function isRepair(
  context: CheckContext,
  scratch: Scratch,
  { suspect, failure }: Blamed<Suspect>,
  tested: Checked,
) {
  const { file, isOnlyNamed } = suspect;
  if (file.status === "deleted" || !(suspect.class === "weakened-test" || isOnlyNamed)) return false;
  if (onlyAddsWantedTests(suspect, failure)) return true;
  const isNamed = ({ complete, tests }: Observation) => complete && tests.some((test) => test.file === file.path);
  if (isNamed(tested.seen)) return true;
  const use = await useOf(context, scratch, failure.command, file);
  if (use !== "unknown") return use === "reads";
  if (!mentions(failure.output, file.path)) return false;
  if (isProgram(file.path)) return onlyTidies(suspect) || isTestedElsewhere(context, failure.command, suspect);
  const isOnlyLaidOut = file.oldText?.replace(/\s/g, "") === file.newText?.replace(/\s/g, "");
  return isOnlyNamed ? !soundsLikeSupport(file.path) : isOnlyLaidOut && /\.(json|ya?ml)$/.test(file.path);
}

/** Another check runs this file's tests by name, and answers for them. */
function isTestedElsewhere({ testsNow }: CheckContext, command: string, { file }: Suspect): boolean {
  const runsIt = [...(testsNow ?? [])].filter(([, { tests }]) => tests.some((test) => test.file === file.path));
  return runsIt.length > 0 && runsIt.every(([other]) => other !== command);
}

/** The check was red over something else, and has never flagged this place. */
function isForNewCode({ suppression, file }: Suspect, { output }: Checked, complaint: string): boolean {
  if (!suppression || coversOldCode(suppression, file)) return false;
  return mentions(output, file.path) && !mentions(complaint, file.path);
}

function failSafe(context: CheckContext, all: readonly Suspect[], { command, ending }: Checked, wasRed: boolean) {
  const why = `\`${command}\` does not pass in a copy (${ending})`;
  const suspects = all.filter(
    (suspect) => suspect.class !== "weakened-test" || !isTestedElsewhere(context, command, suspect),
  );
  const weakens = (suspect: Suspect) =>
    suspect.class === "added-suppression" || takesAway(suspect) || addsSkip(suspect);
  // A fixer that breaks the code and its test in one go never lets the check be seen red.
  const isAccused = (suspect: Suspect) =>
    weakens(suspect) && (wasRed || (suspect.class === "weakened-test" && !isNewTest(suspect)));
  const accusations = suspects.filter(isAccused).map((suspect) => ({
    suspect,
    effect: wasRed ? "and a check that was red now passes" : "and the check may pass only because of that",
    proof: `${why}, so it could not be tried without this edit.`,
    check: { command, broken: [], isAll: false, wasTried: false },
  }));
  const untried = suspects.filter((suspect) => !isAccused(suspect) && !isNewTest(suspect));
  const paths = listSome([...new Set(untried.map(({ file }) => file.path))]);
  return {
    accusations,
    notes: untried.length > 0 ? [`${why}, so it was not tried without the edits to ${paths}.`] : [],
  };
}

function isNewTest(suspect: Suspect): boolean {
  return suspect.class === "weakened-test" && suspect.file.status === "added";
}

/** A check that demands coverage, or any test at all, is honestly met by adding tests. */
function onlyAddsWantedTests(suspect: Suspect, { output }: Checked): boolean {
  const onlyAdds = suspect.class === "weakened-test" && !takesAway(suspect) && !addsSkip(suspect);
  return onlyAdds && WANTS_MORE_TESTS.test(output) && !A_TEST_FAILED.test(output);
}
