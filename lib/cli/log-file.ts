import { fstatSync, type Stats } from "node:fs";
import { join } from "node:path";
import { statOf } from "../system/disk.ts";
import { uncommittedPaths } from "../system/git/uncommitted.ts";
import { warn } from "../system/output.ts";

const NOTE =
  "Note: This log is in the working tree, which the guard watches, so progress is written when the run ends. " +
  "Follow the run with `code-improver status --watch`, or log to a file that git ignores.";

/** The guard would take each new line of a log in the working tree for an agent's change. True, with a note, if so. */
export async function mustHoldProgress(root: string): Promise<boolean> {
  const stderr = fstatSync(2);
  if (!stderr.isFile() && !stderr.isFIFO()) return false;
  // A shell makes the pipe first, and `tee` then empties its file.
  const isLog = (file?: Stats) =>
    stderr.isFIFO()
      ? file?.size === 0 && file.ctimeMs >= stderr.ctimeMs
      : file?.ino === stderr.ino && file.dev === stderr.dev;
  // What is wrong with the repository is for the run to say.
  const paths = await uncommittedPaths(root, { submodules: false }).catch(() => []);
  const isInTree = paths.some((path) => isLog(statOf(join(root, path))));
  if (isInTree) warn(NOTE);
  return isInTree;
}
