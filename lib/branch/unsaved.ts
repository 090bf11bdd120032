import { existsSync, readlinkSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Ledger } from "../engine/ledger.ts";
import { matcherFor } from "../engine/scope.ts";
import type { Branch } from "../engine/series.ts";
import { statOf } from "../tree/disk.ts";
import { git } from "../tree/git.ts";
import { DEFAULT_PROTECT } from "../tree/working-tree.ts";

export async function uncommittedIn(root: string): Promise<string[]> {
  const status = await git(root, [
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--untracked-files=all",
    "--ignore-submodules",
  ]);
  return [
    ...new Set(
      status
        .split("\0")
        .filter(Boolean)
        .map((entry) => entry.slice(3)),
    ),
  ];
}

/**
 * The work in a worktree that no branch holds yet: the loop's, and whatever the user did there by hand. What the setup
 * wrote, a check's reports and our links are not work.
 */
export async function unsavedIn(worktree: string, { run, series }: Ledger, branch: Branch) {
  const isProtected = matcherFor([...DEFAULT_PROTECT, ...run.settings.protect]);
  const inScope = matcherFor(run.settings.scope);
  const edited = new Set(series.edits.flatMap(({ paths }) => paths));
  const byproducts = new Set([...series.written_by_setup, ...series.check_outputs.filter((path) => !inScope(path))]);
  const isOurLink = (path: string) => statOf(path)?.isSymbolicLink() && isAbsolute(readlinkSync(path));
  const isWork = (path: string) => edited.has(path) || !(byproducts.has(path) || isOurLink(join(worktree, path)));
  const mayBeCommitted = (path: string) => edited.has(path) || !(path.endsWith("/") || isProtected(path));

  const work = (await uncommittedIn(worktree)).filter(isWork);
  const head = await git(worktree, ["rev-parse", "HEAD"]);
  return {
    paths: work.filter(mayBeCommitted),
    /** Protected files and nested repositories count too, though they are never committed. */
    holdsFiles: work.length > 0,
    movedHead: head === (branch.commits.at(-1)?.commit ?? branch.base_commit) ? null : head,
  };
}

/** Whether removing the series' worktree would lose anything. */
export async function holdsUnsavedWork(root: string, ledger: Ledger): Promise<boolean> {
  const { branch } = ledger.series;
  if (!branch || !existsSync(join(root, branch.worktree, ".git"))) return false;
  const { holdsFiles, movedHead } = await unsavedIn(join(root, branch.worktree), ledger, branch);
  return holdsFiles || movedHead !== null;
}
