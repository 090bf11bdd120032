import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Ledger } from "../engine/ledger.ts";
import type { Series } from "../engine/series.ts";
import type { Stored } from "../ledger/read.ts";
import { storedTreeOf, treeOf } from "../run/work-tree.ts";
import type { WorkingTree } from "../tree/types.ts";

export type Undo = Ledger["undos"][number];

/** One series of runs, and the ledger that holds it. */
export interface Subject extends Stored {
  series: Series;
}

/** Every series that changed something, the latest first. */
export function changingSeries(ledgers: readonly Stored[]): Subject[] {
  return ledgers
    .flatMap((stored) => seriesOf(stored.ledger).map((series) => ({ ...stored, series })))
    .filter(({ series }) => series.edits.length > 0)
    .sort((one, other) => changedAt(other).localeCompare(changedAt(one)));
}

/** The latest undo that has not been taken back. */
export function latestUndo(ledgers: readonly Stored[]): { subject: Subject; undo: Undo } | undefined {
  return ledgers
    .flatMap((stored) =>
      stored.ledger.undos.flatMap((undo) => {
        const series = seriesOf(stored.ledger).find(({ id }) => id === undo.series);
        return series ? { subject: { ...stored, series }, undo } : [];
      }),
    )
    .sort((one, other) => one.undo.at.localeCompare(other.undo.at))
    .at(-1);
}

/** The tree that holds the series' changes. Null if that was a worktree of ours, and it is gone. */
export async function treeHolding({ place, ledger: { run }, series }: Subject): Promise<WorkingTree | null> {
  const { repository } = place;
  const isReviewElsewhere = run.settings.mode === "review" && run.work_root !== repository.root;
  if (!series.branch && !isReviewElsewhere) return storedTreeOf(repository, run);
  const root = series.branch ? join(repository.root, series.branch.worktree) : run.work_root;
  return existsSync(join(root, ".git")) ? treeOf(repository, { ...run, work_root: root }) : null;
}

function seriesOf(ledger: Ledger): Series[] {
  return [...ledger.earlier_series, ledger.series].reverse();
}

function changedAt({ ledger, series }: Subject): string {
  const runs = new Set([series.id, ...series.edits.map(({ run }) => run)]);
  if (runs.has(ledger.run.id)) return ledger.run.updated_at;
  const lastRound = ledger.rounds.findLast(({ run }) => runs.has(run));
  // A run may have changed files and ended before its first review.
  return lastRound?.at ?? ledger.run.started_at;
}
