import { join } from "node:path";
import { addressesIn, privateFolder, privateRoot, STATE_FOLDER } from "../../store/ledger-address.ts";
import { readAll, type Stored } from "../../store/read.ts";
import { namesIn, statOf, textOf } from "../../system/disk.ts";
import { pathWithin } from "../../system/files.ts";
import { trackedFiles } from "../../system/git/listings.ts";
import { isOwnFolder } from "../../system/inside.ts";
import type { Repository } from "../../system/snapshots/types.ts";
import { namesOfUnsaved } from "../../system/worktrees/unsaved.ts";
import { listWorktrees, unsavedIn, type Worktree } from "../../system/worktrees/worktree.ts";
import { isOpen } from "./end-run.ts";

/** What a run writes into its folder. In one that the user chose, nothing else is ours. */
const RUN_FILE =
  /^(ledger(\.v1(\.\w+)?|\.tampered)?\.json|state\.yaml|(status|report|pull-request)\.md|changes\.patch|metrics\.json|findings-(round-\d+|finalize)\.md|fixes-round-\d+(-rolled-back-\d+)?\.diff|earlier|runners)$/;
const KEPT = new Set(["log", ".gitignore"]);

export interface Inventory {
  open: Stored[];
  ledgers: number;
  hasStore: boolean;
  /** Files and links, by absolute path. */
  files: string[];
  /** To be removed once empty, the innermost first. */
  folders: string[];
  worktrees: (Worktree & { uncommitted: string[] })[];
  /** The folders that hold the only copies of files which an undo took out of the tree. */
  aside: string[];
  /** What stays although it lies where our state does, and why. */
  spared: string[];
}

/** All that `rollback` would delete. It follows no link, and lists no file that git tracks. */
export async function takeInventory(repository: Repository): Promise<Inventory> {
  const { root } = repository;
  const { stored, damaged } = readAll(repository);
  const stateFolder = join(root, STATE_FOLDER);
  const found: Inventory = {
    open: stored.filter(isOpen),
    ledgers: addressesIn(repository).length,
    hasStore: statOf(privateRoot(repository)) !== undefined,
    files: [],
    folders: [],
    worktrees: await Promise.all(
      (await listWorktrees(root)).map(async (one) => ({
        ...one,
        uncommitted: namesOfUnsaved(await unsavedIn(root, one.path)),
      })),
    ),
    aside: addressesIn(repository)
      .map((address) => join(privateFolder(address), "aside"))
      .filter((folder) => namesIn(folder).some((name) => name.startsWith("undo-"))),
    spared: damaged.length > 0 ? ["any folder that a damaged ledger's run was given with --out"] : [],
  };

  const chosen = stored
    .map(({ ledger }) => ledger.run.out_dir)
    .filter((path) => pathWithin(stateFolder, path) === null);
  const worktrees = new Set(found.worktrees.map(({ path }) => path));
  for (const folder of new Set([stateFolder, ...chosen])) {
    if (!isOwnFolder(root, folder)) {
      if (statOf(folder) && folder !== root) found.spared.push(`${folder}, which is a link or no folder`);
      continue;
    }
    const names = namesIn(folder);
    for (const name of folder === stateFolder ? names.filter((one) => !KEPT.has(one)) : ownNames(folder, names))
      collect(join(folder, name), worktrees, found);
    if (folder !== stateFolder) found.folders.push(folder);
  }
  return withoutTracked(root, found);
}

/** The .gitignore goes only with the last of the folder's files: it may be hiding one of the user's. */
function ownNames(folder: string, names: readonly string[]): string[] {
  const own = names.filter((name) => RUN_FILE.test(name));
  const isLast = own.length === names.length - 1 && textOf(join(folder, ".gitignore")) === "*\n";
  return isLast ? [...own, ".gitignore"] : own;
}

function collect(path: string, worktrees: ReadonlySet<string>, found: Inventory): void {
  if (worktrees.has(path)) return;
  if (!statOf(path)?.isDirectory()) return void found.files.push(path);
  for (const name of namesIn(path)) collect(join(path, name), worktrees, found);
  found.folders.push(path);
}

async function withoutTracked(root: string, found: Inventory): Promise<Inventory> {
  if (found.files.length === 0) return found;
  const tracked = new Set((await trackedFiles(root)).map((path) => join(root, path)));
  const spared = found.files.filter((path) => tracked.has(path)).map((path) => `${path}, which git tracks`);
  return { ...found, files: found.files.filter((path) => !tracked.has(path)), spared: [...found.spared, ...spared] };
}
