import { dirname, join, resolve } from "node:path";
import { InputError, nullOn } from "../../errors.ts";
import { statOf, textOf } from "../disk.ts";
import { findRepository } from "../git/repository.ts";
import { childOf, onDisk, parentOf } from "../names.ts";
import { inspectCheckout } from "./git-state.ts";
import type { Baseline, Checkout } from "./records.ts";
import type { Repository, TreeOptions } from "./types.ts";
import type { Guide } from "./walk.ts";

/** Asks each repository that the walk meets, and collects them in `checkouts`. */
export function liveGuide(repository: Repository, options: TreeOptions, checkouts: Map<string, Checkout>): Guide {
  const tracked = new Set<string>();
  return {
    protect: options.protect,
    exclude: options.exclude,
    isTracked: (path) => tracked.has(path),
    isOtherWorktree: (folder) => isOtherWorktree(repository, folder),
    async checkoutAt(folder) {
      const found = folder === "" ? repository : await nestedRepository(repository.root, folder);
      if (!found) return undefined;
      const inspected = await inspectCheckout(found);
      for (const name of inspected.tracked) {
        for (let path = childOf(folder, name); path && !tracked.has(path); path = parentOf(path)) tracked.add(path);
      }
      checkouts.set(folder, inspected.checkout);
      return inspected.checkout;
    },
  };
}

/** Goes by the baseline alone, so that no later rule hides or exposes a file. */
export function frozenGuide(repository: Repository, options: TreeOptions, baseline: Baseline): Guide {
  const checkouts = new Map(baseline.checkouts);
  return {
    protect: baseline.protect,
    exclude: [...baseline.exclude, ...options.exclude],
    known: new Map(baseline.listings),
    isTracked: () => false,
    isOtherWorktree: (folder) => isOtherWorktree(repository, folder),
    checkoutAt: (folder) => checkouts.get(folder),
  };
}

/** One that git refuses is watched as a plain folder. */
async function nestedRepository(root: string, folder: string): Promise<Repository | undefined> {
  if (!statOf(onDisk(root, `${folder}/.git`))) return undefined;
  const found = await nullOn(InputError, findRepository(join(root, folder)));
  return found?.root === join(root, folder) ? found : undefined;
}

/** A linked worktree of this repository is somebody else's working tree, wherever it lies. */
function isOtherWorktree({ root, commonDir }: Repository, folder: string): boolean {
  const pointer = onDisk(root, `${folder}/.git`);
  const target = statOf(pointer)?.isFile() && /^gitdir: (.+)/.exec(textOf(pointer))?.[1];
  if (!target) return false;
  const gitDir = resolve(root, folder, target);
  const pointsBack = resolve(gitDir, textOf(join(gitDir, "gitdir")).trim()) === join(root, folder, ".git");
  return pointsBack && dirname(gitDir) === join(commonDir, "worktrees");
}
