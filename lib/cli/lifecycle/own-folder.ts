import { realpathSync } from "node:fs";
import { ifThere, statOf } from "../../system/disk.ts";
import { pathWithin } from "../../system/files.ts";

/** Whether the path is a real folder below the root, reached through no link. We delete only in such a one. */
export function isOwnFolder(root: string, path: string): boolean {
  const isBelow = (pathWithin(root, path) ?? ".") !== ".";
  return isBelow && statOf(path)?.isDirectory() === true && ifThere(() => realpathSync(path)) === path;
}
