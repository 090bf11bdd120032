import { realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { InputError, nullOn } from "../../errors.ts";
import { ifThere, statOf } from "../disk.ts";
import type { Repository } from "../snapshots/types.ts";
import { GitError, git, gitBytes, tryGit } from "./git.ts";

const PLACES = ["--show-toplevel", "--absolute-git-dir", "--git-common-dir"];

/** The repository that holds the folder; null only if there is none. One that git refuses is an error. */
export async function findRepository(cwd: string): Promise<Repository | null> {
  const folder = realFolder(cwd);
  try {
    const [root, gitDir, commonDir] = (await placesOf(folder)).map((path) => realFolder(resolve(folder, path)));
    if (root && gitDir && commonDir) return { root, gitDir, commonDir };
    throw new GitError("git names no working tree.");
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    // Git says the same of a repository whose HEAD is damaged.
    if (error.message.includes("not a git repository (or any") && !liesInRepository(folder)) return null;
    throw new InputError(
      `Git cannot use the repository at ${folder}: ${error.message}\n`,
      "Run from a working tree in which `git status` succeeds.",
    );
  }
}

function liesInRepository(folder: string): boolean {
  if (statOf(join(folder, ".git", "objects"))) return true;
  return folder !== dirname(folder) && liesInRepository(dirname(folder));
}

async function placesOf(folder: string): Promise<string[]> {
  const lines = (await git(folder, ["rev-parse", ...PLACES])).split("\n");
  if (lines.length <= PLACES.length) return lines;
  // A folder's name holds a line break.
  return Promise.all(PLACES.map((place) => git(folder, ["rev-parse", place])));
}

function realFolder(path: string): string {
  const real = ifThere(() => realpathSync.native(path));
  if (real && statOf(real)?.isDirectory()) return real;
  throw new InputError(`There is no folder ${path}.`, "Check the path.");
}

/** Makes the folder a repository, with no commit. */
export async function initRepository(folder: string): Promise<Repository> {
  const root = realFolder(folder);
  if (root === dirname(root) || root === ifThere(() => realpathSync.native(homedir()))) {
    throw new InputError(
      `${root} is not a git repository, and the home folder or the file system's root is never made one.`,
      "Run from the project's own folder.",
    );
  }
  await git(root, ["init", "--quiet"]);
  const repository = await findRepository(root);
  if (!repository) throw new GitError(`git init made no repository at ${root}.`);
  return repository;
}

/** Makes an empty folder a clone with no files. It borrows the objects and keeps no way back. */
export async function borrowHistory(root: string, folder: string): Promise<void> {
  await tryGit(folder, ["clone", "--quiet", "--shared", "--no-checkout", "--template=", "-o", "origin", root, "."]);
  await tryGit(folder, ["--git-dir=.git", "config", "--remove-section", "remote.origin"]);
  await tryGit(folder, ["--git-dir=.git", "read-tree", "HEAD"]);
}

/** Follows a link inside the commit. Null if there is no such file. */
export async function committedFile(root: string, ref: string, path: string): Promise<Buffer | null> {
  const input = `${ref}^{tree}:${path}\n`;
  const answer = await nullOn(GitError, gitBytes(root, ["cat-file", "--batch", "--follow-symlinks"], { input }));
  if (!answer) return null;
  const start = answer.indexOf("\n") + 1;
  return /^[0-9a-f]+ blob \d+\n$/.test(answer.toString("utf8", 0, start)) ? answer.subarray(start, -1) : null;
}

export function configOf(root: string, key: string): Promise<string | null> {
  return tryGit(root, ["config", key]);
}

export async function isShallow(root: string): Promise<boolean> {
  return (await git(root, ["rev-parse", "--is-shallow-repository"])) === "true";
}

/** The git directory that all worktrees share, perhaps as a path from the root. */
export function commonDirOf(root: string): Promise<string | null> {
  return tryGit(root, ["rev-parse", "--git-common-dir"]);
}

export function gitVersion(): Promise<string> {
  return git(tmpdir(), ["--version"]);
}
