import type { RunStart } from "../engine/state/run.ts";
import type { Snapshot } from "../engine/state/tree-facts.ts";
import { InputError, messageOf } from "../errors.ts";
import { pathWithin } from "../system/files.ts";
import { findRepository } from "../system/git/repository.ts";
import type { Repository, WorkingTree } from "../system/snapshots/types.ts";
import { openTree } from "../system/snapshots/working-tree.ts";
import { snapshotStore } from "./ledger-address.ts";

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
