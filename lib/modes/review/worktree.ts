import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { removeWorktree } from "../../branch/worktree.ts";
import { WORKTREES_FOLDER } from "../../ledger/place.ts";
import { readAll } from "../../ledger/read.ts";
import { assertNotLinkedAway } from "../../ledger/run-folder.ts";
import { hideFromGit } from "../../ledger/save.ts";
import { isAlive } from "../../process/identity.ts";
import { ownerState } from "../../run/owner.ts";
import { namesIn } from "../../tree/disk.ts";
import { git, gitBytes, tryGit } from "../../tree/git.ts";
import { joinNul, splitNul } from "../../tree/names.ts";
import type { Repository } from "../../tree/types.ts";

const MAKER = /^review-([1-9]\d*)-[0-9a-f]{8}$/;
const ATTRIBUTES_FILE = /(^|\/)\.gitattributes$/i;

/** Named for this process, so that nobody sweeps it before a ledger claims it. */
export function newWorktreePath(root: string): string {
  return join(root, WORKTREES_FOLDER, `review-${process.pid}-${randomBytes(4).toString("hex")}`);
}

/**
 * Writes someone else's commit out as plain files. Links become files that hold their target's name, and neither its
 * attributes nor any filter has a say in what is written.
 */
export async function checkOutInertly(root: string, folder: string, commit: string): Promise<void> {
  assertNotLinkedAway(root, WORKTREES_FOLDER);
  hideFromGit(root);
  await git(root, ["worktree", "add", "--quiet", "--detach", "--no-checkout", folder, commit]);
  await git(folder, ["read-tree", commit]);
  const attributes = splitNul(await gitBytes(folder, ["ls-files", "-z"])).filter((path) => ATTRIBUTES_FILE.test(path));
  await git(folder, ["update-index", "--force-remove", "-z", "--stdin"], { input: joinNul(attributes) });
  await git(folder, ["-c", "core.symlinks=false", "checkout-index", "--all", "--force"], {
    env: await withoutFilters(folder),
  });
}

/** The user's own attributes can name a filter too, which would start in the other person's tree. */
async function withoutFilters(folder: string): Promise<Record<string, string>> {
  const listing = await tryGit(folder, ["config", "-z", "--name-only", "--get-regexp", "^filter\\."]);
  const keys = (listing ?? "").split("\0").filter(Boolean);
  const first = Number(process.env.GIT_CONFIG_COUNT) || 0;
  return Object.fromEntries([
    ["GIT_CONFIG_COUNT", String(first + keys.length)],
    ...keys.flatMap((key, index) => [
      [`GIT_CONFIG_KEY_${first + index}`, key],
      [`GIT_CONFIG_VALUE_${first + index}`, ""],
    ]),
  ]);
}

/** Removes the pull requests' worktrees that no live run or process has a use for. */
export async function sweepWorktrees(repository: Repository): Promise<void> {
  const { root } = repository;
  const names = namesIn(join(root, WORKTREES_FOLDER)).filter((name) => MAKER.test(name));
  if (names.length === 0) return;
  assertNotLinkedAway(root, WORKTREES_FOLDER);
  const runs = readAll(repository).stored.map(({ ledger }) => ledger);
  for (const name of names) {
    const folder = join(root, WORKTREES_FOLDER, name);
    const user = runs.find(({ run, result }) => !result && run.work_root === folder);
    const pid = Number(MAKER.exec(name)?.[1]);
    const isInUse = user ? ownerState(user.run.owner) !== "dead" : isAlive({ pid, started: null });
    if (!isInUse) await removeWorktree(root, folder);
  }
}
