import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathWithin } from "../files.ts";
import { WORKTREES_FOLDER } from "../ledger/place.ts";
import { hideFromGit } from "../ledger/save.ts";
import { git, tryGit } from "../tree/git.ts";

/** A detached worktree, so that it holds no branch that the user might want to check out. `folder` is from the root. */
export async function addWorktree(root: string, folder: string, commit: string): Promise<void> {
  hideFromGit(root);
  await removeWorktree(root, folder);
  await git(root, ["worktree", "add", "--quiet", "--detach", join(root, folder), commit]);
}

/** Removes one of our own worktrees, and nothing else whatever it is given. Its commits stay on their branches. */
export async function removeWorktree(root: string, folder: string): Promise<void> {
  const path = resolve(root, folder);
  if ((pathWithin(join(root, WORKTREES_FOLDER), path) ?? ".") === ".") return;
  rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  await tryGit(root, ["worktree", "remove", "--force", path]);
}
