import { openScratch } from "./copies/scratch.ts";
import { knownFailuresOf, settingAside } from "./known-failures.ts";
import { whatDidNotRun } from "./lost-tests.ts";
import { type Checked, hasTimedOut, runCheck } from "./run-check.ts";
import type { CheckContext } from "./types.ts";

export interface CheckOptions {
  /** The commands that passed before the fix: each gets a second run before the fix is blamed. */
  confirm: readonly string[];
  /** The commands that get a second run, with `CI=1`, if they time out. */
  mayWatch?: readonly string[];
  /** Whether this run's own named failures count as known. */
  learnKnownFailures: boolean;
}

/** Runs the user's checks in the user's tree, one after another. */
export async function runChecks(context: CheckContext, options: CheckOptions): Promise<Checked[]> {
  const run = async (command: string, env = {}) => {
    const result = await runCheck(context, command, { root: context.tree.root, env });
    const isLearning = options.learnKnownFailures && context.settings.known_failures;
    return settingAside(result, isLearning ? (result.failing ?? []) : knownFailuresOf(context, command));
  };
  const results: Checked[] = [];
  for (const command of context.settings.commands) {
    const first = await run(command);
    if (hasTimedOut(first) && options.mayWatch?.includes(command)) {
      const withCi = await run(command, { CI: "1" });
      results.push(hasTimedOut(withCi) ? first : { ...withCi, needsCi: true });
      continue;
    }
    const last = !first.passed && options.confirm.includes(command) ? await run(command) : first;
    results.push({ ...last, flaky: last.passed && !first.passed });
  }
  return results;
}

/** The result, with what it left out of the tests that ran at the start. */
export async function againstTheStart(context: CheckContext, result: Checked): Promise<Checked> {
  const unrun = result.passed ? await whatDidNotRun(context, result) : null;
  if (unrun === null) return result;
  // A task runner skips what it has cached, and a copy has no cache.
  const anew = await openScratch(context).run({ base: context.current, overlays: [], command: result.command });
  const wasCached = anew.passed && (await whatDidNotRun(context, anew)) === null;
  return wasCached && (result.seen.complete || result.seen.invocations.length === 0) ? anew : { ...result, unrun };
}
