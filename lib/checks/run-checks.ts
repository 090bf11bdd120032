import type { CheckResult } from "../engine/state/check-facts.ts";
import { hasTimedOut, knownFailuresOf, runCheck, settingAside } from "./run-check.ts";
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
export async function runChecks(context: CheckContext, options: CheckOptions): Promise<CheckResult[]> {
  const run = async (command: string, env = {}) => {
    const result = await runCheck(context, command, { root: context.tree.root, env });
    const isLearning = options.learnKnownFailures && context.settings.known_failures;
    return settingAside(result, isLearning ? (result.failing ?? []) : knownFailuresOf(context, command));
  };
  const results: CheckResult[] = [];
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
