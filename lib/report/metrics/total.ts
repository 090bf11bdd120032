import type { Metrics } from "./collect.ts";

const SUMMED = [
  "rounds_used",
  "fix_rounds",
  "refiled_after_verdict",
  "open_blocking",
  "open_minor",
  "fixer_failed_rounds",
  "fixes_proven",
  "fixes_reviewed",
  "out_of_scope_diff_bytes",
  "narration_hits_final",
  "version_bumps",
  "subagent_tokens",
  "model_calls",
  "cost_usd",
  "calls_without_tokens",
  "calls_without_cost",
  "duration_ms",
] as const;

/** The total of many runs. A figure that any run lacks is null; `partial` has its sum over the runs that know it. */
export function totalOf(all: readonly Metrics[]) {
  // One run may be found twice: in its own folder and in an artifact.
  const runs = [...new Map(all.map((metrics) => [metrics.run_id, metrics])).values()];
  const figures = SUMMED.map((key) => {
    const known = runs.flatMap((metrics) => metrics[key] ?? []);
    return { key, runs: known.length, sum: Number(known.reduce((sum, value) => sum + value, 0).toFixed(6)) };
  });
  const isWhole = (figure: { runs: number }) => figure.runs > 0 && figure.runs === runs.length;
  const count = (wanted: (metrics: Metrics) => boolean | null) => runs.filter(wanted).length;
  return {
    runs: runs.length,
    converged: count(({ converged }) => converged),
    capped: count(({ capped }) => capped),
    escalated: count(({ escalated }) => escalated),
    halted: count(({ outcome }) => outcome === "halted"),
    unfinished: count(({ outcome }) => outcome === null),
    ended_on_unreviewed_fix: runs.some((metrics) => metrics.ended_on_unreviewed_fix === null)
      ? null
      : count((metrics) => metrics.ended_on_unreviewed_fix),
    max_consecutive_rounds_same_finding: runs.reduce(
      (most, metrics) => Math.max(most, metrics.max_consecutive_rounds_same_finding),
      0,
    ),
    ...Object.fromEntries(figures.map((figure) => [figure.key, isWhole(figure) ? figure.sum : null])),
    partial: Object.fromEntries(
      figures.filter((figure) => figure.runs > 0 && !isWhole(figure)).map(({ key, ...known }) => [key, known]),
    ),
    by_run: runs.map(({ steps: _steps, ...metrics }) => metrics),
  };
}
