import { fstatSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { uncommittedIn } from "../branch/unsaved.ts";

const STDERR = 2;

/** The file of the working tree that stderr goes to, as after `> run.log 2>&1`. An ignored one does not count. */
export async function logInTree(root: string): Promise<string | null> {
  const log = fstatSync(STDERR, { bigint: true });
  if (!log.isFile()) return null;
  const isLog = (path: string) => {
    const file = lstatSync(join(root, path), { bigint: true, throwIfNoEntry: false });
    return file?.ino === log.ino && file.dev === log.dev;
  };
  // What is wrong with the repository is for the run to say.
  return uncommittedIn(root)
    .then((paths) => paths.find(isLog) ?? null)
    .catch(() => null);
}

/** Whether the streams are as `nohup` leaves them. Node forgets that it was told to ignore a hang-up. */
export function needsNoTerminal(): boolean {
  return fstatSync(STDERR).isFile() && !process.stdin.isTTY && !process.stdout.isTTY;
}
