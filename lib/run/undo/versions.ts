import type { FileChange, Snapshot } from "../../engine/state/tree-facts.ts";
import { InputError } from "../../errors.ts";
import type { WorkingTree } from "../../system/snapshots/types.ts";

/** Compares one file across snapshots, asking git once for each pair of them. */
export class Versions {
  readonly #tree: WorkingTree;
  readonly #changes = new Map<string, Map<string, FileChange>>();

  constructor(tree: WorkingTree) {
    this.#tree = tree;
  }

  async change(path: string, from: Snapshot, to: Snapshot): Promise<FileChange | undefined> {
    if (from.tree === to.tree) return undefined;
    const key = `${from.id} ${to.id}`;
    const changes =
      this.#changes.get(key) ?? new Map((await this.#tree.compare(from, to)).files.map((file) => [file.path, file]));
    this.#changes.set(key, changes);
    return changes.get(path);
  }

  /** Whether the file is in `snapshot` as it is in any of `others`. */
  async isAmong(path: string, snapshot: Snapshot, others: readonly Snapshot[]): Promise<boolean> {
    for (const other of others.toReversed()) if (!(await this.change(path, other, snapshot))) return true;
    return false;
  }
}

export async function assertStored(tree: WorkingTree, snapshots: readonly Snapshot[]): Promise<void> {
  for (const snapshot of snapshots) {
    if (await tree.has(snapshot)) continue;
    throw new InputError(
      "Nothing was changed: the snapshots that this needs are no longer in the git directory.",
      "Each round's change is also in the run's folder as fixes-round-N.diff, which `git apply -R` takes back.",
    );
  }
}
