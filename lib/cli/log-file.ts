import { fstatSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { textOf } from "../system/disk.ts";
import { uncommittedPaths } from "../system/git/uncommitted.ts";
import { warn } from "../system/output.ts";

const STDERR = 2;
const PIPE_PATIENCE_MS = 1000;
const POLL_MS = 25;

/** The guard would take each new line of a log in the working tree for an agent's change. True, with a note, if so. */
export async function mustHoldProgress(root: string): Promise<boolean> {
  const log = await logInTree(root);
  if (log === null) return false;
  const note =
    "Note: This log is in the working tree, which the guard watches, so progress is written when the run ends. " +
    "Follow the run with `code-improver status --watch`, or log to a file that git ignores.";
  // The note itself must be there before the first snapshot.
  await writeAndFind(note, root, [log]);
  return true;
}

/** The file of the working tree that stderr goes to, by `2>` or through `tee`. An ignored one does not count. */
async function logInTree(root: string): Promise<string | null> {
  const stream = fstatSync(STDERR, { bigint: true });
  if (!stream.isFile() && !stream.isFIFO()) return null;
  try {
    const files = (await uncommittedPaths(root, { submodules: false })).flatMap((path) => {
      const stats = lstatSync(join(root, path), { bigint: true, throwIfNoEntry: false });
      return stats?.isFile() ? { path, stats } : [];
    });
    if (stream.isFile())
      return files.find(({ stats }) => stats.ino === stream.ino && stats.dev === stream.dev)?.path ?? null;
    const empty = files.filter(({ stats }) => stats.size === 0n).map(({ path }) => path);
    // A pipe does not tell where it leads, so a line is sent down it.
    return empty.length > 0 ? await writeAndFind("Starting.", root, empty) : null;
  } catch {
    // What is wrong with the repository is for the run to say.
    return null;
  }
}

async function writeAndFind(line: string, root: string, paths: readonly string[]): Promise<string | null> {
  warn(line);
  for (let waited = 0; waited < PIPE_PATIENCE_MS; waited += POLL_MS) {
    const log = paths.find((path) => textOf(join(root, path)).trimEnd().endsWith(line));
    if (log) return log;
    await sleep(POLL_MS);
  }
  return null;
}
