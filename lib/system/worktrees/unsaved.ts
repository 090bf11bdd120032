import { readlinkSync } from "node:fs";
import { join } from "node:path";
import { namesIn, statOf } from "../disk.ts";
import { GitError, type GitOptions, git, gitBytes, tryGit } from "../git/git.ts";
import { withScratchIndex } from "../git/scratch-git.ts";
import { childOf, foldersAbove, onDisk, splitNul } from "../names.ts";
import { isOutput, type Writer, writersIn } from "./writers.ts";

const MOST_NAMED_IN_FOLDER = 20;
const BYTECODE = /(^|\/)__pycache__\/[^/]+\.pyc$/;
/** Git must look at each file, whatever the user's settings let it take on trust. */
const LOOK_AT_ALL = ["core.ignoreStat=false", "core.sparseCheckout=false", "core.splitIndex=false"];

export interface Unsaved {
  path: string;
  writer: Writer;
  /** `submodule` lies in one; `commits` is a submodule with commits of its own; `unreadable` is the whole worktree. */
  kind: "file" | "submodule" | "commits" | "unreadable";
}

export interface UnsavedOptions {
  /** The commit whose files are saved, if that is not the last one. */
  commit?: string;
  /** Paths whose deletion is work too. */
  edited?: ReadonlySet<string>;
  /** How git must be called to read the files as they were written. */
  git?: Pick<GitOptions, "env" | "settings">;
}

/**
 * All that would be lost with a worktree: each file on its disk that its last commit does not hold, and that is no
 * ignored output of the setup or the checks. `git status` would leave out what is ignored, in a submodule or marked
 * unchanged.
 */
export async function unsavedFiles(root: string, worktree: string, options: UnsavedOptions = {}): Promise<Unsaved[]> {
  if (namesIn(worktree).length === 0) return [];
  const unreadable: Unsaved[] = [{ path: ".", writer: "unknown", kind: "unreadable" }];
  // Without a .git of its own, git would answer for the user's tree.
  if (!statOf(join(worktree, ".git"))) return unreadable;
  const held: Held = {
    same: new Set(),
    differing: new Set(),
    untracked: new Set(),
    submodules: new Set(),
    unpushed: [],
  };
  try {
    await compare(worktree, "", options.commit ?? "HEAD", held, options);
  } catch (error) {
    if (error instanceof GitError) return unreadable;
    throw error;
  }

  const writers = writersIn(worktree);
  const isCache = (path: string, writer: Writer) =>
    writer !== "declared" &&
    !held.differing.has(path) &&
    (BYTECODE.test(path) || foldersAbove(path).some((folder) => writers.has(`${folder}/CACHEDIR.TAG`)));
  // The user may have saved a new file while a command ran. A link holds no work, and `--link` makes many.
  const mayBeUsers = (path: string) =>
    (held.untracked.has(path) || foldersAbove(path).some((folder) => held.untracked.has(`${folder}/`))) &&
    !statOf(onDisk(worktree, path))?.isSymbolicLink();
  const isSpare = (path: string, writer: Writer) =>
    !options.edited?.has(path) &&
    ((isOutput(writer) && !mayBeUsers(path)) || isCache(path, writer) || isLinkedIn(root, worktree, path));
  const deleted = [...held.differing].filter((path) => options.edited?.has(path) && !writers.has(path));
  const files = [...writers, ...deleted.map((path) => [path, "fixer"] as const)]
    .filter(([path, writer]) => !held.same.has(path) && !isSpare(path, writer))
    .map(([path, writer]): Unsaved => {
      const isInSubmodule = foldersAbove(path).some((folder) => held.submodules.has(folder));
      return { path, writer, kind: isInSubmodule ? "submodule" : "file" };
    });
  return [...files, ...held.unpushed.map((path): Unsaved => ({ path, writer: "unknown", kind: "commits" }))];
}

interface Held {
  same: Set<string>;
  differing: Set<string>;
  /** And not ignored. A nested repository ends in a slash. */
  untracked: Set<string>;
  submodules: Set<string>;
  unpushed: string[];
}

/** Sorts a commit's files by whether the disk has them unchanged, and goes on into its submodules. */
async function compare(worktree: string, folder: string, commit: string, held: Held, options: UnsavedOptions) {
  const cwd = join(worktree, folder);
  const { entries, differing, untracked } = await againstDisk(cwd, commit, options);
  for (const name of untracked) held.untracked.add(childOf(folder, name));
  for (const entry of entries) {
    const name = entry.slice(entry.indexOf("\t") + 1);
    const path = childOf(folder, name);
    const [mode, id = ""] = entry.split(" ");
    if (mode !== "160000") {
      (differing.has(name) ? held.differing : held.same).add(path);
      continue;
    }
    held.submodules.add(path);
    if (!statOf(join(worktree, path))?.isDirectory() || !statOf(join(worktree, path, ".git"))) continue;
    held.same.add(`${path}/.git`);
    // A submodule's objects are kept in the worktree's git directory, and go with it.
    const own = ["rev-list", "-n1", "--ignore-missing", "--all", "--not", "--remotes", "FETCH_HEAD", "--tags", "--"];
    if (await git(join(worktree, path), own)) held.unpushed.push(path);
    if ((await tryGit(join(worktree, path), ["cat-file", "-e", id])) !== null)
      await compare(worktree, path, id, held, options);
  }
}

/** With a new index, which knows nothing of the files and so has each one read. */
function againstDisk(cwd: string, commit: string, options: UnsavedOptions) {
  return withScratchIndex(async (index) => {
    const call = {
      env: { ...options.git?.env, GIT_INDEX_FILE: index },
      settings: [...LOOK_AT_ALL, ...(options.git?.settings ?? [])],
    };
    await git(cwd, ["read-tree", "--no-recurse-submodules", commit], call);
    await git(cwd, ["update-index", "-q", "--ignore-submodules", "--refresh"], call);
    const differing = await gitBytes(cwd, ["diff-files", "-z", "--name-only", "--ignore-submodules"], call);
    const entries = await gitBytes(cwd, ["ls-files", "-z", "--stage"], call);
    const untracked = await gitBytes(cwd, ["ls-files", "-z", "--others", "--exclude-standard"], call);
    return { entries: splitNul(entries), differing: new Set(splitNul(differing)), untracked: splitNul(untracked) };
  });
}

/** A link to the same path in the user's tree, as `--link` makes. */
function isLinkedIn(root: string, worktree: string, path: string): boolean {
  const link = onDisk(worktree, path);
  return statOf(link)?.isSymbolicLink() === true && readlinkSync(link) === join(root, path);
}

/** Names for people. A folder with many such files is named in their place. */
export function namesOfUnsaved(files: readonly Unsaved[]): string[] {
  const paths = files.map(({ path, kind }) => (kind === "unreadable" ? "(git cannot tell what is uncommitted)" : path));
  const counts = new Map<string, number>();
  for (const folder of paths.flatMap(foldersAbove)) counts.set(folder, (counts.get(folder) ?? 0) + 1);
  const shorten = (path: string) => {
    const folder = foldersAbove(path).find((above) => (counts.get(above) ?? 0) > MOST_NAMED_IN_FOLDER);
    return folder ? `${counts.get(folder)} files in ${folder}/` : path;
  };
  return [...new Set(paths.map(shorten))].sort();
}
