import { resolve } from "node:path";
import { InputError } from "../errors.ts";
import { pathWithin } from "../system/files.ts";
import { findRepository } from "../system/git/repository.ts";
import type { Repository } from "../system/snapshots/types.ts";
import { listSome } from "../text.ts";
import { WORKTREES_FOLDER } from "./ledger-address.ts";
import { readAll, type Stored } from "./read.ts";

/** The repository whose runs a folder belongs to. In one of our own worktrees, that is the user's. */
export function homeRepository(cwd: string): Promise<Repository | null> {
  const at = cwd.replaceAll("\\", "/").lastIndexOf(`/${WORKTREES_FOLDER}/`);
  return findRepository(at < 0 ? cwd : cwd.slice(0, at));
}

export async function requireRepository(cwd = process.cwd()): Promise<Repository> {
  const repository = await homeRepository(cwd);
  if (!repository)
    throw new InputError(`${cwd} is not in a git repository.`, "Change to the project's folder and run again.");
  return repository;
}

/** The ledgers, latest first; with `target`, only those that it names. Never empty. */
export function requireLedgers(repository: Repository, target?: string): [Stored, ...Stored[]] {
  const { stored, damaged } = readAll(repository);
  const [first, ...rest] = target === undefined ? stored : namedBy(target, repository, stored);
  if (first) return [first, ...rest];
  if (damaged.length > 0) throw new InputError("No ledger can be read.", damaged.join(" "));
  if (stored.length === 0)
    throw new InputError(`No run is on record in ${repository.root}.`, "Start one with `code-improver run`.");
  throw new InputError(
    `No run on ${target} is on record.`,
    `There are runs on: ${listSome(stored.map(({ ledger }) => ledger.run.settings.target))}.`,
  );
}

/** A run's id, its folder or its target. A path means what it does in the shell, before it is tried from the root. */
function namedBy(name: string, { root }: Repository, stored: readonly Stored[]): Stored[] {
  const path = resolve(name);
  const fromHere = stored.filter(
    ({ ledger: { run } }) => run.id === name || run.out_dir === path || run.settings.target === pathWithin(root, path),
  );
  return fromHere.length > 0 ? fromHere : stored.filter(({ ledger }) => ledger.run.settings.target === name);
}
