import { join } from "node:path";
import { pathWithin } from "../files.ts";
import { STATE_FOLDER, WORKTREES_FOLDER } from "../ledger/place.ts";
import { namesIn, statOf } from "../tree/disk.ts";
import { git, tryGit } from "../tree/git.ts";
import { isOwnFolder } from "./own-folder.ts";

// Unlike a round's commit, a removal takes everything, so protected files and nested repositories count as work here.
// The flags override any setting that hides a file from `git status`.
const STATUS = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=none"];

export interface Worktree {
  path: string;
  uncommitted: string[];
  /** Its last commit, if nothing else leads to that, and the branch that is to keep it. */
  loose: { commit: string; branch: string } | null;
}

/** Ours on disk, and those that only git still knows of. The commits of the `reviewed` ones are not the user's work. */
export async function worktreesOf(root: string, reviewed: readonly string[]): Promise<Worktree[]> {
  const parent = join(root, WORKTREES_FOLDER);
  const isLinked = [join(root, STATE_FOLDER), parent].some((path) => statOf(path) && !isOwnFolder(root, path));
  if (isLinked) return [];
  const heads = await headsUnder(root, parent);
  const names = [...new Set([...namesIn(parent), ...heads.keys()])];
  return Promise.all(
    names
      .map((name) => ({ path: join(parent, name), head: heads.get(name) }))
      .filter(({ path }) => statOf(path)?.isDirectory() !== false)
      .map(async ({ path, head }) => ({
        path,
        uncommitted: await lostWith(path),
        loose: head && !reviewed.includes(path) ? await looseCommit(root, head) : null,
      })),
  );
}

export async function keepLooseCommit(root: string, { loose }: Worktree): Promise<void> {
  if (loose) await git(root, ["update-ref", `refs/heads/${loose.branch}`, loose.commit]);
}

async function headsUnder(root: string, parent: string): Promise<Map<string, string | undefined>> {
  const listing = (await tryGit(root, ["worktree", "list", "--porcelain"])) ?? "";
  return new Map(
    [...listing.matchAll(/^worktree (.*)(?:\nHEAD (\w+))?/gm)].flatMap(([, path = "", head]) => {
      const name = pathWithin(parent, path) ?? ".";
      return name === "." || name.includes("/") ? [] : [[name, head] as const];
    }),
  );
}

async function looseCommit(root: string, commit: string): Promise<Worktree["loose"]> {
  const others = ["--not", "HEAD", "--branches", "--tags", "--remotes"];
  const unheld = await tryGit(root, ["rev-list", "--max-count=1", "--ignore-missing", commit, ...others, "--"]);
  return unheld ? { commit, branch: `code-improver/kept-${commit.slice(0, 12)}` } : null;
}

async function lostWith(worktree: string): Promise<string[]> {
  if (namesIn(worktree).length === 0) return [];
  // Without a .git of its own, git would answer for the user's tree.
  const status = statOf(join(worktree, ".git")) && (await tryGit(worktree, STATUS));
  if (typeof status !== "string") return ["(git cannot tell what is uncommitted)"];
  const paths = status.split("\0").flatMap((entry) => entry.slice(3) || []);
  // A folder given with --link is the user's own, and only its link goes.
  return paths.filter((path) => !statOf(join(worktree, path))?.isSymbolicLink());
}
