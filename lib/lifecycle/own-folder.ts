import { realpathSync } from "node:fs";
import { pathWithin } from "../files.ts";
import { ifThere, statOf } from "../tree/disk.ts";

/** Whether the path is a real folder below the root, reached through no link. We delete only in such a one. */
export function isOwnFolder(root: string, path: string): boolean {
  const isBelow = (pathWithin(root, path) ?? ".") !== ".";
  return isBelow && statOf(path)?.isDirectory() === true && ifThere(() => realpathSync(path)) === path;
}
