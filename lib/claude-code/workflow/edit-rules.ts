import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { claudeProtects } from "../../agents/clients/protected-paths.ts";
import type { Run } from "../../engine/state/run.ts";
import { matcherFor } from "../../engine/state/scope.ts";
import { STATE_FOLDER } from "../../store/ledger-address.ts";
import { statOf } from "../../system/disk.ts";
import { pathWithin } from "../../system/files.ts";
import { isPlainPath } from "../../system/inside.ts";
import { protectedBy } from "../../system/snapshots/protect.ts";
import { listSome } from "../../text.ts";

const NEEDS_DECISION = 'If a fix needs that, leave it and give the verdict "needs-decision".';

/** Why a fixer may not write at this absolute path, if it may not. */
export function objectionToEdit(
  { repo_root, work_root, out_dir }: Run,
  { scope, protect }: { scope: readonly string[]; protect: readonly string[] },
  given: string,
): string | undefined {
  const real = realPathOf(given);
  if (real === null) return `${given} leads through a broken link. ${NEEDS_DECISION}`;
  const path = pathWithin(work_root, real);
  const inUsersTree = pathWithin(repo_root, real);
  if (path === null && inUsersTree !== null)
    return `That is the user's own copy. This run has a worktree: edit ${join(work_root, inUsersTree)} instead.`;
  if (path === null || !matcherFor(scope)(path))
    return `${path ?? real} is outside the scope, which is ${listSome(scope)}. ${NEEDS_DECISION}`;
  const isRecord = path.toLowerCase().split("/").includes(STATE_FOLDER) || pathWithin(out_dir, real) !== null;
  return isRecord || !isPlainPath(path) || protectedBy(protect)(path)
    ? `${path} is protected, and no agent may change it. ${NEEDS_DECISION}`
    : undefined;
}

/** No approval of ours stands in for the prompt with which Claude Code guards such a file. */
export function hostProtects({ work_root }: Run, given: string): boolean {
  return [given, realPathOf(given) ?? given].some((path) => claudeProtects(pathWithin(work_root, path) ?? path));
}

/** Where a path leads, though its last parts may not exist yet. Null if a link on the way leads nowhere. */
export function realPathOf(path: string): string | null {
  try {
    return realpathSync.native(path);
  } catch {
    const folder = statOf(path) || dirname(path) === path ? null : realPathOf(dirname(path));
    return folder && join(folder, basename(path));
  }
}
