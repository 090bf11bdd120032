import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Ledger } from "../../engine/state/ledger.ts";
import type { Series } from "../../engine/state/series.ts";
import type { Stored } from "../../store/read.ts";
import { storedTreeOf, treeOf } from "../../store/work-tree.ts";
import type { WorkingTree } from "../../system/snapshots/types.ts";

export type Undo = Ledger["undos"][number];

/** One series of runs, and the ledger that holds it. */
export interface Subject extends Stored {
  series: Series;
}

/** Every series that changed something, the latest first. */
export function changingSeries(ledgers: readonly Stored[]): Subject[] {
  return ledgers
    .flatMap(dated)
    .filter(({ series }) => series.edits.length > 0)
    .sort((one, other) => other.at.localeCompare(one.at));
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
export async function treeHolding({ address, ledger: { run }, series }: Subject): Promise<WorkingTree | null> {
  const { repository } = address;
  const isReviewElsewhere = run.settings.mode === "review" && run.work_root !== repository.root;
  if (!series.branch && !isReviewElsewhere) return storedTreeOf(repository, run);
  const root = series.branch ? join(repository.root, series.branch.worktree) : run.work_root;
  return existsSync(join(root, ".git")) ? treeOf(repository, { ...run, work_root: root }) : null;
}

function seriesOf(ledger: Ledger): Series[] {
  return [...ledger.earlier_series, ledger.series].reverse();
}

/** A ledger's series, the latest first, each with the time of its last review. One with none takes the next one's. */
function dated(stored: Stored): (Subject & { at: string })[] {
  const { run, rounds } = stored.ledger;
  let at = run.updated_at;
  return seriesOf(stored.ledger).map((series) => {
    const runs = new Set(series.edits.map((edit) => edit.run));
    if (!runs.has(run.id)) at = rounds.findLast((round) => runs.has(round.run))?.at ?? at;
    return { ...stored, series, at };
  });
}
