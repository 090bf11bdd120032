import { statOf } from "../../tree/disk.ts";
import { MAX_STORED_FILE_BYTES } from "../../tree/limits.ts";
import { foldersAbove, joinNul, onDisk } from "../../tree/names.ts";
import { uncommittedPaths } from "../../tree/uncommitted.ts";
import type { LeftOut } from "./left-out.ts";
import type { ScratchGit } from "./scratch-git.ts";

/** The git tree that committing everything would give, untracked files included. */
export async function treeOfWorkingFiles(
  scratch: ScratchGit,
  isProtected: (path: string) => boolean,
): Promise<{ tree: string; leftOut: LeftOut[] }> {
  const { root } = scratch;
  const paths = await uncommittedPaths(root, { submodules: true });
  const leftOut: LeftOut[] = [];
  const gone: string[] = [];
  const present: string[] = [];
  for (const path of paths) {
    const stats = statOf(onDisk(root, path));
    if (statOf(onDisk(root, `${path}/.git`))) leftOut.push({ path, why: "nested" });
    else if (!stats || stats.isDirectory() || liesUnderLink(root, path)) gone.push(path);
    else if (isProtected(path)) leftOut.push({ path, why: "protected" });
    else if (stats.size > MAX_STORED_FILE_BYTES) leftOut.push({ path, why: "size" });
    else present.push(path);
  }
  await scratch.run(["read-tree", "HEAD"]);
  await scratch.run(["update-index", "--force-remove", "-z", "--stdin"], joinNul(gone));
  await scratch.run(["update-index", "--add", "--replace", "-z", "--stdin"], joinNul(present));
  return { tree: await scratch.run(["write-tree", "--missing-ok"]), leftOut };
}

function liesUnderLink(root: string, path: string): boolean {
  return foldersAbove(path).some((folder) => statOf(onDisk(root, folder))?.isSymbolicLink());
}
