import type { Ledger } from "../engine/state/ledger.ts";
import { snapshotsIn } from "../engine/state/snapshots-in.ts";
import { messageOf } from "../errors.ts";
import { readAll } from "../store/read.ts";
import { appendLog } from "../store/save.ts";
import { storedTreeOf } from "../store/work-tree.ts";
import type { Repository } from "../system/snapshots/types.ts";

/** Under the lock, when a new series has pushed an old one out of its ledger: frees the snapshots that no ledger needs. */
export async function pruneSnapshots(repository: Repository, before: Ledger, after: Ledger): Promise<void> {
  const kept = new Set(after.earlier_series.map(({ id }) => id));
  if (before.earlier_series.every(({ id }) => kept.has(id))) return;
  const { stored, damaged } = readAll(repository);
  // A damaged ledger may yet be repaired, and nobody knows which snapshots it needs.
  if (damaged.length > 0) return;
  await storedTreeOf(repository, after.run)
    .prune(stored.flatMap(({ ledger }) => snapshotsIn(ledger)))
    .catch((error) => appendLog(repository.root, after.run.id, `old snapshots were not pruned: ${messageOf(error)}`));
}
