import type { RunStart } from "../engine/run.ts";
import type { Snapshot } from "../engine/tree-facts.ts";
import { InputError, messageOf } from "../errors.ts";
import { pathWithin } from "../files.ts";
import { snapshotStore } from "../ledger/place.ts";
import { findRepository } from "../tree/repository.ts";
import type { Repository, WorkingTree } from "../tree/types.ts";
import { openTree } from "../tree/working-tree.ts";

type Where = Pick<RunStart, "work_root" | "out_dir" | "settings">;

/** The tree that a run works in. */
export async function treeOf(repository: Repository, run: Where): Promise<WorkingTree> {
  if (run.work_root === repository.root) return storedTreeOf(repository, run);
  const own = await findRepository(run.work_root);
  if (own?.root !== run.work_root)
    throw new InputError(`The run's worktree ${run.work_root} is gone.`, "Run again to have it made anew.");
  return openTree(own, { store: snapshotStore(repository), protect: run.settings.protect, exclude: [] });
}

/** The user's own tree. It reads the snapshots of any run, even one whose worktree is gone. */
export function storedTreeOf(repository: Repository, run: Where): WorkingTree {
  const exclude = [pathWithin(repository.root, run.out_dir) ?? []].flat();
  return openTree(repository, { store: snapshotStore(repository), protect: run.settings.protect, exclude });
}

/** A diff that is only to be shown: one too large to make is no reason to lose a step. */
export function patchOrWhyNot(
  tree: WorkingTree,
  before: Snapshot,
  after: Snapshot,
  paths?: readonly string[],
): Promise<Buffer> {
  return tree.patch(before, after, paths).catch((error) => Buffer.from(`No diff could be made: ${messageOf(error)}\n`));
}
