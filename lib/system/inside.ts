import { realpathSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../errors.ts";
import { ifThere, statOf } from "./disk.ts";
import { pathWithin, writeAtomic } from "./files.ts";
import { foldersAbove, onDisk } from "./names.ts";

// A checkout, an agent or a check can put a link where a folder was, and the file system follows it without a word.
// So each write or delete below a working tree's root is checked here first.

/** Whether the path stays under the root, and out of any git directory. */
export function isPlainPath(path: string): boolean {
  const parts = path.split(process.platform === "win32" ? /[\\/:]/ : "/");
  return !path.includes("\0") && parts.every((part) => !/^(\.{0,2}|\.git)$/i.test(part));
}

/** The file or symbolic link that stands where one of the path's folders should. */
export function obstacleAbove(root: string, path: string): string | undefined {
  return foldersAbove(path).find((folder) => statOf(onDisk(root, folder))?.isDirectory() === false);
}

/** The obstacle, if it is a link. */
export function linkAbove(root: string, path: string): string | undefined {
  const obstacle = obstacleAbove(root, path);
  return obstacle && statOf(onDisk(root, obstacle))?.isSymbolicLink() ? obstacle : undefined;
}

/** What is at the path itself: nothing, if it could be reached only through a link. */
export function statInside(root: string, path: string) {
  return obstacleAbove(root, path) ? undefined : statOf(onDisk(root, path));
}

/** The absolute path, once it is known to lie below the root and under no link. `path` may be from the root. */
export function pathInside(root: string, path: string): string {
  const absolute = resolve(root, path);
  const inside = pathWithin(root, absolute) ?? ".";
  if (inside === ".")
    throw new InputError(`${absolute} is not inside ${root}, so it was left alone.`, "Start a new run here.");
  const link = linkAbove(root, inside);
  if (link) throw new InputError(`${resolve(root, link)} is a symbolic link.`, "Remove the link and run again.");
  return absolute;
}

/** Writes the file in one step. A link in its place is replaced, and what it led to stays as it is. */
export function writeInside(root: string, path: string, content: string | Buffer, { durable = false } = {}): void {
  const absolute = pathInside(root, path);
  if (statOf(absolute)?.isSymbolicLink()) rmSync(absolute);
  writeAtomic(absolute, content, { durable });
}

/** Deletes a file, a link or a whole folder. What lies behind a link is not in the tree, and stays. */
export function removeInside(root: string, path: string): void {
  const inside = pathWithin(root, resolve(root, path)) ?? ".";
  if (inside !== "." && statInside(root, inside))
    rmSync(onDisk(root, inside), { recursive: true, force: true, maxRetries: 3 });
}

/** Whether the path is a real folder below the root, reached through no link. We delete only in such a one. */
export function isOwnFolder(root: string, path: string): boolean {
  const isBelow = (pathWithin(root, path) ?? ".") !== ".";
  return isBelow && statOf(path)?.isDirectory() === true && ifThere(() => realpathSync(path)) === path;
}
