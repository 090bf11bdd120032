import { listSome, plural } from "../text.ts";
import { knownFailuresOf } from "./known-failures.ts";
import type { Checked } from "./run-check.ts";
import { nameOf } from "./runners/identity.ts";
import type { Observation } from "./runners/observe.ts";
import type { TestResult } from "./runners/types.ts";
import { isNamedAsTest } from "./test-files.ts";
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
export async function whatDidNotRun(context: CheckContext, result: Checked): Promise<string | null> {
  const { command, seen } = result;
  const start = context.testsAtStart?.get(command);
  if (!start?.tests.length || (await namesOnlyFailures(context, start, seen))) return null;
  const owed = ({ file }: TestResult) => !(file !== null && context.edited?.has(file)) && !context.isExcused?.(file);
  const lost = lostTests(start, seen).filter(owed);
  const named = (tests: TestResult[]) => `${plural(tests.length, "test")} (${listSome(tests.map(nameOf), 5)})`;

  const hidden = failuresBehindSuccess(context, start, result).filter(({ file }) => !context.isExcused?.(file));
  if (hidden.length > 0) return `${named(hidden)} failed, though the check exits with 0.`;
  const red = lost.filter((test) => test.status === "failed" && !isRenamed(test, start, seen));
  if (red.length > 0) return `${named(red)} failed at the start, and did not run now. A test passes only by running.`;
  const unloaded = stillUnloaded(start, seen).filter(owed);
  if (unloaded.length > 0)
    return `${listSome(unloaded.map(nameOf), 5)} did not load at the start, and ran no test now.`;
  // Some suites always end their own process, and red ones may stop at the first failure.
  const endsEarlyByItself =
    !start.complete && (!start.tests.some(isRed) || start.invocations.some(({ isFragment }) => isFragment));
  if (seen.invocations.length > 0 && !seen.complete && !endsEarlyByItself)
    return "The test runner was ended before it had run all its tests, as by an exit in the code under test.";
  const silenced = lost.length > 0 ? await lostWholesale(context, lost, seen) : [];
  return silenced.length > 0 ? `${named(silenced)} ran at the start and did not run now, though not edited.` : null;
}

/** A script may print TAP only to say what is wrong. Its silence is then a pass, unless edited code can end it. */
async function namesOnlyFailures({ tree, current, edited }: CheckContext, start: Observation, now: Observation) {
  if (now.invocations.length > 0 || start.tests.some(({ runner, status }) => runner !== "tap" || status !== "failed"))
    return false;
  const texts = await tree.read(current, [...(edited ?? [])]);
  return ![...texts.values()].some((text) => /exit|\b(quit|exec)\b/i.test(text));
}

function isRed({ status }: TestResult): boolean {
  return status === "failed" || status === "did-not-load";
}

/** Code under test can set the exit code. A script may also overlook failures on purpose, or try them again. */
function failuresBehindSuccess(context: CheckContext, start: Observation, result: Checked): TestResult[] {
  const { command, seen, failing } = result;
  const overlooksFailures = start.tests.some(isRed) && !context.onceRed?.includes(command);
  const known = new Set(
    knownFailuresOf(context, command).length > 0 ? start.tests.filter(isRed).map(({ id }) => id) : [],
  );
  if (failing?.length || (overlooksFailures && known.size === 0)) return [];
  const results = seen.invocations.flatMap(({ tests }) => tests);
  const passed = new Set(results.filter(({ status }) => status === "passed").map(({ id }) => id));
  return seen.tests.filter((test) => isRed(test) && !passed.has(test.id) && !known.has(test.id));
}

/** A test's name may hold a value that the fix has changed. Then its file runs as many tests as before. */
function isRenamed({ id, file }: TestResult, start: Observation, now: Observation): boolean {
  const count = ({ tests }: Observation) => tests.filter((test) => test.file === file && hasRun(test)).length;
  return !now.tests.some((test) => test.id === id) && count(now) >= count(start);
}

/** Only a test file is sure to hold tests: a setup file or a package may fail to load too. */
function stillUnloaded(start: Observation, now: Observation): TestResult[] {
  const running = new Set(now.tests.filter(hasRun).map(({ file }) => file));
  return start.tests.filter(
    ({ status, file }) => status === "did-not-load" && file !== null && isNamedAsTest(file) && !running.has(file),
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
