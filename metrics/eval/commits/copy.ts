import { constants, cpSync, mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { plainGit } from "../../scratch.ts";

/** What outlives a commit in the copy. Every source file is written anew, so Cargo rebuilds all but the dependencies. */
const KEPT = ["node_modules/", "/target/"];

/** Writes a commit's files. The index is one of its own, so nothing in the repository changes. */
export async function exportCommit(repository: string, commit: string, folder: string): Promise<void> {
  const options = { cwd: repository, env: { GIT_INDEX_FILE: `${folder}.index` } };
  mkdirSync(folder, { recursive: true });
  await execa("git", ["-c", "core.splitIndex=false", "read-tree", "--no-sparse-checkout", commit], options);
  await execa("git", ["checkout-index", "--all", "--force", `--prefix=${folder}/`], options);
  rmSync(options.env.GIT_INDEX_FILE);
}

/** Copied and not linked, since test runners write caches among the packages. */
export async function copyPackages(repository: string, folder: string): Promise<void> {
  const untracked = await plainGit(repository, ["ls-files", "-z", "--others", "--directory"]);
  for (const path of untracked.split("\0").filter((name) => /(^|\/)node_modules\/?$/.test(name))) {
    const options = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
    cpSync(realpathSync(join(repository, path)), join(folder, path), options);
  }
}

/** Makes the folder a repository that holds this commit's files and no other history. `prepare` runs before they are committed. */
export async function resetTo(
  repository: string,
  commit: string,
  folder: string,
  prepare?: () => Promise<void>,
): Promise<void> {
  rmSync(join(folder, ".git"), { recursive: true, force: true });
  mkdirSync(join(folder, ".git", "info"), { recursive: true });
  writeFileSync(join(folder, ".git", "info", "exclude"), `${KEPT.join("\n")}\n`);
  await plainGit(folder, ["init", "--quiet", "--template=", "--initial-branch=main"]);
  await plainGit(folder, ["clean", "-ffdxq", ...KEPT.map((pattern) => `--exclude=${pattern}`)]);
  await exportCommit(repository, commit, folder);
  // By name, since a tracked file may also be ignored.
  const entries = (await plainGit(repository, ["ls-tree", "-r", "-z", commit])).matchAll(/\d+ blob \w+\t([^\0]+\0)/g);
  await plainGit(folder, ["update-index", "--add", "-z", "--stdin"], [...entries].map(([, path]) => path).join(""));
  await prepare?.();
  await plainGit(folder, ["add", "--all"]);
  await plainGit(folder, ["commit", "--quiet", "--message=Start"]);
}
