import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { git, NOWHERE } from "../lib/system/git/git.ts";

export const PROJECT_ROOT = fileURLToPath(new URL("..", import.meta.url));
export const CLI = join(PROJECT_ROOT, "dist", "cli.js");

export function scratchFolder(): string {
  return realpathSync(mkdtempSync(join(tmpdir(), "code-improver-")));
}

export async function inScratchFolder<Value>(work: (folder: string) => Promise<Value>): Promise<Value> {
  const folder = scratchFolder();
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Git without the user's settings, which may lack a name or demand a signature. */
export function plainGit(cwd: string, args: readonly string[], input?: string): Promise<string> {
  const author = ["-c", "user.name=code-improver", "-c", "user.email=code-improver@example.com"];
  return git(cwd, [...author, ...args], { input, env: { GIT_CONFIG_GLOBAL: NOWHERE, GIT_CONFIG_NOSYSTEM: "1" } });
}

/** Makes the folder a repository with all its files in one commit. */
export async function commitAll(folder: string): Promise<void> {
  await plainGit(folder, ["init", "--quiet", "--initial-branch=main"]);
  await plainGit(folder, ["add", "--all"]);
  await plainGit(folder, ["commit", "--quiet", "--message=Start"]);
}
