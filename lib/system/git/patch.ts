import { join } from "node:path";
import { isPlainPath, linkAbove } from "../inside.ts";
import { splitNul } from "../names.ts";
import { protectedBy } from "../snapshots/protect.ts";
import { storeGit } from "../snapshots/store.ts";
import { STATE_FOLDER } from "../state-folder.ts";
import { ignoredIn, trackedAmong } from "./listings.ts";
import { uncommittedPaths } from "./uncommitted.ts";

// Patches go through the snapshot store's git, which converts no line ends and runs no filters.

/** Every path that a patch reads or writes, as git itself understands it. */
export async function pathsOfPatch(store: string, patch: Buffer): Promise<string[]> {
  if (patch.length === 0) return [];
  // Each direction names only its own side of a rename.
  const sides = await Promise.all(
    [[], ["--reverse"]].map((direction) =>
      storeGit(store, ["apply", "--numstat", "-z", ...direction], { input: patch }),
    ),
  );
  return [...new Set(sides.flatMap(splitNul).map((entry) => entry.replace(/^[-\d]+\t[-\d]+\t/, "")))];
}

/** The paths that no run could have put in a patch: outside the tree, ours, protected, or ignored and so unseen. */
export async function forbiddenAmong(root: string, paths: readonly string[], protect: readonly string[]) {
  const isProtected = protectedBy(protect);
  const forbidden = paths.filter(
    (path) =>
      !isPlainPath(path) ||
      linkAbove(root, path) ||
      path.toLowerCase().split("/")[0] === STATE_FOLDER ||
      isProtected(path) ||
      isProtected(path.toLowerCase()),
  );
  return forbidden.length > 0 ? forbidden : ignoredAmong(root, paths);
}

async function ignoredAmong(root: string, paths: readonly string[]): Promise<string[]> {
  // With the index, one path in a submodule would fail the call.
  const matching = await ignoredIn(root, paths, { index: false });
  const tracked = new Set(await trackedAmong(root, matching));
  return matching.filter((path) => !tracked.has(path));
}

export async function uncommittedAmong(root: string, paths: readonly string[]): Promise<string[]> {
  const uncommitted = new Set(await uncommittedPaths(root));
  return paths.filter((path) => uncommitted.has(path));
}

/** All of it or none of it. */
export async function applyPatch(store: string, root: string, patch: Buffer): Promise<void> {
  if (patch.length === 0) return;
  const work = { root, index: join(store, "scratch", "no-index") };
  await storeGit(store, ["apply", "--whitespace=nowarn"], { work, input: patch });
}
