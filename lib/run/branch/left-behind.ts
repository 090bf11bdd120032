import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { cp, mkdir, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { findDependencies, linkDependencies } from "../../checks/copies/dependencies.ts";
import type { Settings } from "../../engine/state/settings.ts";
import { STATE_FOLDER } from "../../store/ledger-address.ts";
import { statOf } from "../../system/disk.ts";
import { pathWithin } from "../../system/files.ts";
import { ignoredPaths, submodulePaths } from "../../system/git/listings.ts";
import { uncommittedPaths } from "../../system/git/uncommitted.ts";
import { protectedBy } from "../../system/snapshots/protect.ts";

/** Something of the user's tree that a checkout of HEAD does not bring. No commit ever takes a `private` one along. */
export interface Extra {
  path: string;
  kind: "packages" | "private" | "submodule" | "uncommitted";
}

export const MOST_COPIED_MIB = 256;

export async function extrasOf(root: string, { protect }: Settings): Promise<Extra[]> {
  const isProtected = protectedBy(protect);
  const kinds = new Map<string, Extra["kind"]>();
  const add = (path: string, kind: Extra["kind"]) => kinds.set(path.replace(/\/$/, ""), kind);

  for (const path of await uncommittedPaths(root, { submodules: false }))
    add(path, isProtected(path) || path.endsWith("/") ? "private" : "uncommitted");
  for (const path of await ignoredPaths(root)) add(path, "private");
  for (const path of await findDependencies(root)) add(path, "packages");
  for (const path of await submodulePaths(root)) add(path, "submodule");

  const isInsideAnother = (path: string): boolean =>
    path.includes("/") && (kinds.has(dirname(path)) || isInsideAnother(dirname(path)));
  return [...kinds]
    .filter(([path]) => path !== STATE_FOLDER && !path.startsWith(`${STATE_FOLDER}/`))
    .filter(([path]) => !isInsideAnother(path))
    .map(([path, kind]) => ({ path, kind }));
}

/** Whether a worktree has its own: the setup made it, it is linked, or it was taken along. */
export function isBrought(worktree: string, { path, kind }: Extra, { branch }: Settings): boolean {
  if (kind === "uncommitted") return branch?.with_uncommitted ?? false;
  const own = join(worktree, path);
  return existsSync(own) && (!statSync(own).isDirectory() || readdirSync(own).length > 0);
}

export function isTooLargeToCopy(root: string, { path, kind }: Extra): boolean {
  let bytes = 0;
  const overflows = (file: string): boolean => {
    const stats = statOf(file);
    bytes += Math.max(Number(stats?.size ?? 0), 4096);
    if (bytes > MOST_COPIED_MIB * 2 ** 20) return true;
    return Boolean(stats?.isDirectory()) && readdirSync(file).some((name) => overflows(join(file, name)));
  };
  return kind !== "packages" && overflows(join(root, path));
}

/** Gives a scratch copy the extra as `root` has it. Only packages are linked, since a check may write to the rest. */
export async function supply(root: string, copy: string, { path, kind }: Extra): Promise<void> {
  const [from, to] = [join(root, path), join(copy, path)];
  let parent = dirname(to);
  while (!statOf(parent)) parent = dirname(parent);
  if (!existsSync(parent) || pathWithin(copy, realpathSync(parent)) === null) return;
  if (kind === "packages") return linkDependencies(root, copy, [path]);

  await rm(to, { recursive: true, force: true });
  if (!existsSync(from)) return;
  await mkdir(dirname(to), { recursive: true });
  const isCopied = (file: string) => {
    const stats = lstatSync(file);
    return basename(file) !== ".git" && (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink());
  };
  // A link that --link made would lead a check's writes to the user's own files.
  const source = kind === "private" ? realpathSync(from) : from;
  await cp(source, to, { recursive: true, verbatimSymlinks: true, filter: isCopied });
}
