import type { Replayed } from "./replay-commit.ts";

export function totalsOf(commits: readonly Replayed[]) {
  const count = (outcome: Replayed["outcome"], among = commits) =>
    among.filter((one) => one.outcome === outcome).length;
  const failing = commits.filter(({ tests_before_fix }) => tests_before_fix === "fail");
  const harmless = commits.filter((one) => one.tests_before_fix === "pass" || one.tests_before_fix === "do not load");
  return {
    replayed: commits.length - count("skipped"),
    proven: count("proven"),
    only_reviewed: count("only reviewed"),
    stopped: count("stopped"),
    skipped: count("skipped"),
    failing_before: failing.length,
    proven_of_failing: count("proven", failing),
    proven_without_failing: count("proven", harmless),
  };
}

export function totalsText(totals: ReturnType<typeof totalsOf>): string[] {
  const { replayed, proven, only_reviewed, stopped, skipped, failing_before, proven_of_failing } = totals;
  const share = (part: number, whole: number) =>
    `${part} of ${whole}${whole > 0 ? ` (${Math.round((100 * part) / whole)}%)` : ""}`;
  return [
    `Replayed ${replayed}: ${proven} proven, ${only_reviewed} only reviewed, ${stopped} stopped. Skipped ${skipped}.`,
    `Stopped: ${share(stopped, replayed)}. The aim is at most 1 in 20.`,
    `Proven, of those whose test fails before the fix: ${share(proven_of_failing, failing_before)}. The aim is at least 9 in 10.`,
    `Proven, though the tests pass or do not load before the fix: ${totals.proven_without_failing}. The aim is none.`,
  ];
}

export function commitText({ commit, subject, outcome, reason, tests_before_fix }: Replayed): string[] {
  const before = tests_before_fix ? ` (its tests before the fix: ${tests_before_fix})` : "";
  return [`${commit.slice(0, 10)} ${subject}`, `  ${outcome}${before}: ${reason.replace(/\s+/g, " ")}`];
}
