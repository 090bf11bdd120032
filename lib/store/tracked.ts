import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { pathWithin, readIfPresent } from "../system/files.ts";
import { trackedInAnyCase } from "../system/git/listings.ts";
import { STATE_FOLDER } from "./ledger-address.ts";

// Whoever can commit can put a file where we keep ours, and a checkout writes it over an ignored one without a word.

/** Whether git tracks the path, something in it, or a link or submodule above it, in any letter case. */
export function isTracked(root: string, path: string): boolean {
  const names = pathWithin(root, path)?.split("/");
  if (!names) return false;
  // A submodule stays on the disk when its branch is left.
  if (names.some((_, index) => existsSync(join(root, ...names.slice(0, index + 1), ".git")))) return true;
  const wanted = folded(names.join("/"));
  // HEAD counts too, since `git rm --cached` leaves the file.
  const entries = trackedInAnyCase(root, names[0] ?? "").map(folded);
  return entries.some((entry) => entry.startsWith(wanted) || wanted.startsWith(entry));
}

function folded(path: string): string {
  return `${path.normalize().toUpperCase()}/`;
}

/** The same for a path from anywhere, if it lies in some repository's state folder. */
export function isTrackedState(path: string): boolean {
  const names = path.split(sep);
  const at = names.findLastIndex((name) => name.toLowerCase() === STATE_FOLDER);
  return at >= 0 && isTracked(names.slice(0, at).join(sep) + sep, path);
}

/** A file of ours that the user may edit. Null if it is missing, or git's. */
export function readUntracked(root: string, path: string): string | null {
  return existsSync(path) && !isTracked(root, path) ? readIfPresent(path) : null;
}

export function trackedNote(path: string): string {
  return `${path} is tracked by git, so anyone may have written it, and it is not taken in. Remove it with \`git rm\`.`;
}
