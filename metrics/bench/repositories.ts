import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CLOCK_GRAIN_MS } from "../../lib/system/disk.ts";
import { findRepository } from "../../lib/system/git/repository.ts";
import type { Repository } from "../../lib/system/snapshots/types.ts";
import { plainGit } from "../scratch.ts";

const FILES_A_FOLDER = 20;
const FOLDERS_A_PACKAGE = 25;
const LINES_A_FILE = 30;

export function sourcePath(index: number): string {
  const folder = Math.floor(index / FILES_A_FOLDER);
  return `src/package-${Math.floor(folder / FOLDERS_A_PACKAGE)}/part-${folder}/file-${index}.js`;
}

/** No two lines of a repository are alike. */
export function sourceText(index: number, lines = LINES_A_FILE): string {
  return Array.from({ length: lines }, (_, line) => `export const v${line} = f(${index}, ${line});\n`).join("");
}

export function sourceFiles(count: number): [string, string][] {
  return Array.from({ length: count }, (_, index) => [sourcePath(index), sourceText(index)]);
}

/** As after a clone and an install: one pack, a fresh index, and an ignored `node_modules`. */
export async function packedRepository(root: string, files: readonly [string, string][]): Promise<Repository> {
  mkdirSync(join(root, "node_modules", "left"), { recursive: true });
  writeFileSync(join(root, "node_modules", "left", "index.js"), "");
  const blobs = [[".gitignore", "node_modules/\n*.log\n"] as const, ...files].map(
    ([path, text]) => `M 100644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`,
  );
  const commit = "commit refs/heads/main\ncommitter code-improver <code-improver@example.com> 0 +0000\ndata 0\n";
  await plainGit(root, ["init", "--quiet", "--initial-branch=main"]);
  await plainGit(root, ["-c", "fastimport.unpackLimit=0", "fast-import", "--quiet"], commit + blobs.join(""));
  await plainGit(root, ["reset", "--quiet", "--hard"]);
  const repository = await findRepository(root);
  if (!repository) throw new Error(`No repository was made in ${root}.`);
  return repository;
}

/** Git and the guard both read a file again while its time is too recent to trust. */
export async function settle({ root }: Repository): Promise<void> {
  await sleep(CLOCK_GRAIN_MS + 100);
  await plainGit(root, ["update-index", "--refresh", "--force-write-index"]);
}
