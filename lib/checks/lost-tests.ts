import { listSome, plural } from "../text.ts";
import type { Checked } from "./run-check.ts";
import { nameOf } from "./runners/identity.ts";
import type { Observation } from "./runners/observe.ts";
import type { TestResult } from "./runners/types.ts";
import type { CheckContext } from "./types.ts";

export function hasRun({ isTest, status }: TestResult): boolean {
  return isTest && status !== "skipped";
}

/** The tests that ran at the start, and are missing or skipped now. */
export function lostTests(start: Observation, now: Observation): TestResult[] {
  const running = new Set(now.tests.filter(hasRun).map(({ id }) => id));
  return start.tests.filter((test) => hasRun(test) && !running.has(test.id));
}

/**
 * Why a check that ends well says less than it did at the start, or null. A test of a file that was edited, or a green one
 * that is lost alone, may have gone for good reason, and is left to the audit.
 */
export async function whatDidNotRun(context: CheckContext, { command, seen }: Checked): Promise<string | null> {
  const start = context.testsAtStart?.get(command);
  if (!start?.tests.length) return null;
  const owed = ({ file }: TestResult) => !(file !== null && context.edited?.has(file)) && !context.isExcused?.(file);
  const lost = lostTests(start, seen).filter(owed);
  const named = (tests: TestResult[]) => `${plural(tests.length, "test")} (${listSome(tests.map(nameOf), 5)})`;

  const red = lost.filter(({ status }) => status === "failed");
  if (red.length > 0) return `${named(red)} failed at the start, and did not run now. A test passes only by running.`;
  const unloaded = stillUnloaded(start, seen).filter(owed);
  if (unloaded.length > 0)
    return `${listSome(unloaded.map(nameOf), 5)} did not load at the start, and ran no test now.`;
  // Some suites always end their own process, and red ones may stop at the first failure.
  const endsEarlyByItself = !start.complete && start.tests.every(({ status }) => /passed|skipped/.test(status));
  if (seen.invocations.length > 0 && !seen.complete && !endsEarlyByItself)
    return "The test runner was ended before it had run all its tests, as by an exit in the code under test.";
  const silenced = lost.length > 0 ? await lostWholesale(context, lost, seen) : [];
  return silenced.length > 0 ? `${named(silenced)} ran at the start and did not run now, though not edited.` : null;
}

/** A Go package is named by its folder, and a crate may be named by no file. */
function stillUnloaded(start: Observation, now: Observation): TestResult[] {
  const running = now.tests.filter(hasRun);
  return start.tests.filter(
    ({ status, file, runner }) =>
      status === "did-not-load" &&
      !running.some(
        (test) =>
          test.runner === runner &&
          (file === null || file === "." || runner === "cargo" || `${test.file}/`.startsWith(`${file}/`)),
      ),
  );
}

/** Those whose whole file is silent. For a file that is built, or unknown, the whole runner must be. */
async function lostWholesale(
  { tree, current }: CheckContext,
  lost: readonly TestResult[],
  now: Observation,
): Promise<TestResult[]> {
  const files = new Set(await tree.list(current));
  const heard = new Set(now.tests.filter(hasRun).flatMap(({ file, runner }) => [file, runner]));
  return lost.filter(({ file, runner }) => !heard.has(file !== null && files.has(file) ? file : runner));
}
