import { join, resolve } from "node:path";
import type { Run } from "../../engine/state/run.ts";
import { WORK_KINDS } from "../../engine/state/work-kinds.ts";
import { STATE_FOLDER } from "../../store/ledger-address.ts";
import { pathWithin } from "../../system/files.ts";
import { writeInside } from "../../system/inside.ts";
import { deny, type HookEvent, liveRunsOf } from "./event.ts";
import { removeOlder } from "./hook-records.ts";

export const MARKS_FOLDER = `${STATE_FOLDER}/.answered`;
const MARK_KEPT_MS = 3_600_000;

/** From now on hooks/fence.sh refuses this agent's edits and commands, which would come after the guard has looked. */
export function markAnswered({ agent_id }: HookEvent, run: Run): void {
  if (!/^[\w-]+$/.test(agent_id)) return;
  const folder = join(run.repo_root, MARKS_FOLDER);
  writeInside(run.repo_root, join(folder, agent_id), "");
  removeOlder(folder, MARK_KEPT_MS);
}

/**
 * Before an edit or a command of the plugin's own fixer. Nothing but TaskStop ends an agent, so it may outlive its run;
 * and it starts in the user's folder even when the run has a worktree.
 */
export async function fenceFixer(event: HookEvent): Promise<object | undefined> {
  const runs = (await liveRunsOf(event))
    .map(({ ledger }) => ledger.run)
    .filter(({ pending }) => pending.some(({ work }) => WORK_KINDS[work.kind].changes === "scope"));
  const [run] = runs;
  if (!run) return deny("The run that you work for has ended. Change nothing more, and give your reply now.");

  const given = event.tool_input.file_path ?? event.tool_input.notebook_path;
  if (typeof given !== "string") return undefined;
  const path = resolve(event.cwd, given);
  const inUsersTree = pathWithin(run.repo_root, path);
  if (inUsersTree === null || runs.some(({ work_root }) => pathWithin(work_root, path) !== null)) return undefined;
  return deny(
    `That is the user's own copy. This run has a worktree: edit ${join(run.work_root, inUsersTree)} instead.`,
  );
}
