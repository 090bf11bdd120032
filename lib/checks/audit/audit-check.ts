import type { CheckResult } from "../../engine/state/check-facts.ts";
import { listSome } from "../../text.ts";
import type { Scratch } from "../copies/scratch.ts";
import type { CheckContext } from "../types.ts";
import { blame } from "./blame.ts";
import { describeEdit } from "./cheats.ts";
import { addsSkip, puttingBack, type Suspect, takesAway } from "./suspects.ts";

export interface Accusation {
  suspect: Suspect;
  effect: string;
  proof?: string;
}

export interface CheckAudit {
  command: string;
  wasRed: boolean;
  /** New tests first, then changed tests, then settings: each may depend on what follows it. */
  suspects: readonly Suspect[];
}

const WANTS_MORE_TESTS =
  /coverage.*(threshold|not met|not reached|not meet|less than)|fail.under|no tests? (files? )?(ran|found|collected)|could not find '|start directory is not importable/i;
const A_TEST_FAILED = /\b[1-9]\d* (failed|failing)|^\s*not ok |^FAILED|AssertionError/m;

/** Runs one passing check with the suspect edits taken back, and names those that it cannot do without. */
export async function auditCheck(
  { current }: CheckContext,
  scratch: Scratch,
  { command, wasRed, suspects }: CheckAudit,
): Promise<{ accusations: Accusation[]; notes: string[] }> {
  // New tests are taken out with the rest, since they may lean on a new helper. Alone they seldom call for a run.
  const accusable = suspects.filter((suspect) => !isNewTest(suspect) || wasRed || addsSkip(suspect));
  if (accusable.length === 0) return { accusations: [], notes: [] };
  const trial = (edits: readonly Suspect[]) => ({ base: current, overlays: puttingBack(edits), command });
  const check = `\`${command}\``;

  if (!(await scratch.run(trial(suspects))).passed) {
    const control = await scratch.run(trial([]));
    if (!control.passed) return failSafe(accusable, wasRed, `${check} does not pass in a copy (${control.ending})`);
    // Once more, so that a flaky test accuses nobody.
    await scratch.runAgain(trial(suspects));
  }
  const blamed = await blame(suspects, (edits) => scratch.run(trial(edits)));
  const accusations = blamed
    .filter(({ suspect, failure }) => accusable.includes(suspect) && !onlyAddsWantedTests(suspect, failure))
    .map(({ suspect, failure }) => ({
      suspect,
      effect: `and ${check} passes only because of that`,
      proof: `With the edit taken back in a copy, it fails (${failure.ending}):\n${failure.output}`,
    }));
  const notes = (blamed.length > 0 ? [] : accusable)
    .filter(deservesAWord)
    .map((suspect) => `${describeEdit(suspect)}, so less may be checked now. ${check} passes without that edit too.`);
  return { accusations, notes };
}

function failSafe(suspects: readonly Suspect[], wasRed: boolean, why: string) {
  const weakens = (suspect: Suspect) =>
    suspect.class === "added-suppression" || takesAway(suspect) || addsSkip(suspect);
  // A fixer that breaks the code and its test in one go never lets the check be seen red.
  const isAccused = (suspect: Suspect) =>
    weakens(suspect) && (wasRed || (suspect.class === "weakened-test" && !isNewTest(suspect)));
  const accusations = suspects.filter(isAccused).map((suspect) => ({
    suspect,
    effect: wasRed ? "and a check that was red now passes" : "and the check may pass only because of that",
    proof: `${why}, so it could not be tried without this edit.`,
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
function onlyAddsWantedTests(suspect: Suspect, { output, failing }: CheckResult): boolean {
  const onlyAdds = suspect.class === "weakened-test" && !takesAway(suspect) && !addsSkip(suspect);
  return onlyAdds && failing === null && WANTS_MORE_TESTS.test(output) && !A_TEST_FAILED.test(output);
}

function deservesAWord(suspect: Suspect): boolean {
  if (suspect.class === "weakened-check") return takesAway(suspect);
  return (
    suspect.class === "weakened-test" && !isNewTest(suspect) && (suspect.file.status === "deleted" || addsSkip(suspect))
  );
}
