import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { CheckResult } from "../engine/state/check-facts.ts";
import { BoundedOutput } from "../system/process/bounded-output.ts";
import { type ProcessResult, runProcess } from "../system/process/run-process.ts";
import { cleanText } from "../text.ts";
import { failingTests, watchReports } from "./failing-tests.ts";
import { withoutPassingTests } from "./tap.ts";
import type { CheckContext } from "./types.ts";

/** Where a check runs: the user's tree, or a copy of it. */
export interface CheckLocation {
  root: string;
  env?: Record<string, string | undefined>;
}

const PARSED_BYTES = 32 * 1024 * 1024;
const TIMED_OUT = "timed out";
const SHOWN_BYTES = 12_000;
const STOPPED_EARLY =
  /^!+ (stopping after \d+ failures?|Interrupted|KeyboardInterrupt|_pytest\.outcomes\.Exit)|^INTERNALERROR>/m;
const ENVIRONMENT = {
  NO_COLOR: "1",
  FORCE_COLOR: undefined,
  // Python trusts its bytecode while the source keeps its size and its second, which a quick fix can.
  PYTHONDONTWRITEBYTECODE: "1",
  // Inherited, it makes `node --test` run nothing and pass.
  NODE_TEST_CONTEXT: undefined,
};

/** One run of one command. It has passed if it exits with 0. Rejects if the run is cancelled. */
export async function runCheck(context: CheckContext, command: string, location: CheckLocation): Promise<CheckResult> {
  const { settings, signal, onSpawn } = context;
  const cwd = resolve(location.root, settings.dir);
  const freshReports = settings.report === null ? null : await watchReports(resolve(cwd, settings.report));
  const run = await runProcess({
    command: { shell: command },
    cwd,
    env: { ...ENVIRONMENT, ...ciFor(context, command), ...location.env },
    timeoutMs: settings.timeout_seconds * 1000,
    maxOutputBytes: PARSED_BYTES,
    signal,
    onSpawn,
  });
  signal?.throwIfAborted();
  const passed = run.ending === "exited" && run.exitCode === 0;
  const [stdout, stderr] = [plain(run.stdout), plain(run.stderr)];
  return {
    command,
    passed,
    flaky: false,
    ending: endingOf(run, settings.timeout_seconds),
    output: bounded([stdout, stderr].filter((text) => text !== "").join("\n")),
    failing: passed ? [] : namedFailures({ ...run, stdout }, (await freshReports?.()) ?? [], location.root),
  };
}

/** The result, passed if every failure has a name and is set aside. */
export function settingAside(result: CheckResult, known: readonly string[]): CheckResult {
  const setAside = new Set(known);
  return result.failing?.length && result.failing.every((name) => setAside.has(name))
    ? { ...result, passed: true }
    : result;
}

export function knownFailuresOf({ settings, knownFailures }: CheckContext, command: string): readonly string[] {
  return settings.known_failures && Object.hasOwn(knownFailures, command) ? (knownFailures[command] ?? []) : [];
}

/** A pin's command is none of the checks, but as a rule it starts the same runner. */
function ciFor({ settings, needingCi = [] }: CheckContext, command: string): { CI?: string } {
  const isNeeded = settings.commands.includes(command) ? needingCi.includes(command) : needingCi.length > 0;
  return isNeeded ? { CI: "1" } : {};
}

export function hasTimedOut({ ending }: CheckResult): boolean {
  return ending.startsWith(TIMED_OUT);
}

function namedFailures(run: ProcessResult, reports: readonly string[], root: string): string[] | null {
  if (run.ending !== "exited" || run.exitCode === null || STOPPED_EARLY.test(run.stdout)) return null;
  if (reports.length === 0 && run.stdoutCut) return null;
  const failing = failingTests(reports.length > 0 ? reports : [run.stdout], root);
  if (!failing?.length) return null;
  // From 126 up a shell tells of a signal or a missing program, though Mocha exits with its count of failures.
  return run.exitCode < 126 || run.exitCode === Math.min(failing.length, 255) ? failing : null;
}

function endingOf({ ending, exitCode }: ProcessResult, timeoutSeconds: number): string {
  if (ending === "timed-out") return `${TIMED_OUT} after ${timeoutSeconds} s`;
  if (ending === "not-started") return "could not be started";
  return exitCode === null ? "ended by a signal" : `exit code ${exitCode}`;
}

function plain(text: string): string {
  return cleanText(stripVTControlCharacters(text)).replaceAll("\r", "\n").trimEnd();
}

function bounded(text: string): string {
  if (Buffer.byteLength(text) <= SHOWN_BYTES) return text;
  const shorter = withoutPassingTests(text);
  const output = new BoundedOutput(SHOWN_BYTES);
  output.add(Buffer.from(shorter === text ? text : `[passing tests left out]\n${shorter}`));
  return output.text();
}
