import { existsSync, lstatSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../errors.ts";
import { STATE_FOLDER } from "../../store/ledger-address.ts";
import { pathWithin, readIfPresent } from "../../system/files.ts";
import { ignoredIn } from "../../system/git/listings.ts";
import { protectedBy } from "../../system/snapshots/protect.ts";
import { cleanText } from "../../text.ts";

const DEFAULT_NAME = "PLAN.md";

export interface PlanFile {
  /** From the root. */
  path: string;
  /** Empty if there is no plan yet. */
  text: string;
}

/** `named` is from the working directory; the default lies at the root. */
export function findPlanFile(root: string, cwd: string, named: string | undefined): PlanFile {
  const wanted = asOnDisk(named === undefined ? join(root, DEFAULT_NAME) : resolve(cwd, named));
  const path = pathWithin(root, wanted);
  const remedy = "Name a plain file in the project with --file.";
  if (path === null || path.split("/").some((name) => [".git", STATE_FOLDER].includes(name.toLowerCase())))
    throw new InputError(`The plan's file, ${wanted}, is not among the project's files in ${root}.`, remedy);
  if (lstatSync(wanted, { throwIfNoEntry: false })?.isFile() === false)
    throw new InputError(`The plan's file, ${path}, is a folder or a link.`, remedy);
  return { path, text: planText(root, path) };
}

export function planText(root: string, path: string): string {
  return cleanText(readIfPresent(join(root, path)) ?? "").trim();
}

/** With its folders' links resolved, and in the letter case in which it was saved. */
function asOnDisk(path: string): string {
  const [parent, name] = [dirname(path), basename(path)];
  if (parent === path) return path;
  if (!existsSync(parent)) return join(asOnDisk(parent), name);
  const folder = realpathSync.native(parent);
  if (!lstatSync(folder).isDirectory())
    throw new InputError(`${parent} is a file, so the plan cannot lie in it.`, "Name another place with --file.");
  const names = readdirSync(folder);
  const saved = names.includes(name) ? name : names.find((other) => other.toLowerCase() === name.toLowerCase());
  return join(folder, saved ?? name);
}

/** A review counts only for a file whose changes the guard can see. */
export async function assertWatched(root: string, path: string, protect: readonly string[]): Promise<void> {
  if (protectedBy(protect)(path))
    throw new InputError(`${path} is protected, so no agent may read or revise it.`, "Name another file with --file.");
  if ((await ignoredIn(root, [path])).length === 0) return;
  throw new InputError(
    `Git ignores ${path}, so its revisions could be neither followed nor undone.`,
    `Add the line !/${path} to .gitignore, or name another file with --file.`,
  );
}
