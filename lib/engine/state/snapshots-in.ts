import type { Ledger } from "./ledger.ts";
import { declarationsInForce, findingsOf } from "./queries.ts";
import type { Snapshot } from "./tree-facts.ts";

/** The snapshots that a ledger still needs: those of the series it keeps, and of its undos. */
export function snapshotsIn(ledger: Ledger): Snapshot[] {
  const kept = [...ledger.earlier_series, ledger.series];
  const firstRound = ledger.rounds.findIndex(({ run }) => kept.some(({ id }) => id === run));
  const rounds = ledger.rounds.slice(Math.max(firstRound, 0));
  return [
    ledger.run.current,
    ...kept.flatMap(({ baseline, violations }) => [baseline, ...violations.map(({ before }) => before)]),
    ...[...kept.flatMap(({ edits }) => edits), ...ledger.undos, ...rounds.flatMap(({ fix }) => fix ?? [])].flatMap(
      ({ before, after }) => (after ? [before, after] : [before]),
    ),
    ...rounds.map(({ reviewed }) => reviewed),
    ...findingsOf(ledger).flatMap(({ before_fix, series }) => (series === ledger.series.id && before_fix) || []),
  ];
}

/**
 * A ledger from another machine, tied to this one's snapshots: `baseline` is the tree where its series began and
 * `current` the tree it left. Where only the present tree is known, the two are the same and violations stand.
 */
export function rehome(foreign: Ledger, baseline: Snapshot, current: Snapshot): Ledger {
  const ledger = structuredClone(foreign);
  const { run, series } = ledger;
  run.current = current;
  run.unjudged = null;
  series.baseline = baseline;
  series.branch = null;
  series.user_edits = [];
  series.proven_pins = [];
  series.readings = series.readings.map((reading) => ({ ...reading, on: reading.on && baseline, edits: 0 }));
  series.declared_changes = declarationsInForce(foreign).map((change) => ({ ...change, edits: 1 }));
  const paths = series.changed.map(({ path }) => path);
  series.edits =
    paths.length > 0 ? [{ run: run.id, round: run.round, by: "fix", before: baseline, after: current, paths }] : [];
  if (baseline.tree !== current.tree) for (const violation of series.violations) violation.before = baseline;
  for (const finding of findingsOf(ledger)) finding.before_fix &&= baseline;
  ledger.earlier_series = [];
  ledger.undos = [];
  return ledger;
}
