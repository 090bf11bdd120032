import { join, normalize, resolve } from "node:path";
import { OWN_FIXER } from "../../agents/prompts/fixer-rules.ts";
import { checkLines } from "../../agents/prompts/own-checks.ts";
import type { Run } from "../../engine/state/run.ts";
import type { Task } from "../../engine/state/task.ts";
import { WORK_KINDS } from "../../engine/state/work-kinds.ts";
import { STATE_FOLDER } from "../../store/ledger-address.ts";
import { writeInside } from "../../system/inside.ts";
import type { Terms } from "./approval/terms.ts";
import { hostProtects, objectionToEdit } from "./edit-rules.ts";
import { allow, deny, type HookEvent, liveRunsOf } from "./event.ts";
import { removeOlder } from "./hook-records.ts";
import { type Member, memberOf } from "./membership.ts";

export const MARKS_FOLDER = `${STATE_FOLDER}/.answered`;
const MARK_KEPT_MS = 3_600_000;

/** From now on hooks/fence.sh refuses this agent's edits and commands, which would come after the guard has looked. */
export function markAnswered({ agent_id }: HookEvent, run: Run): void {
  if (!/^[\w-]+$/.test(agent_id)) return;
  const folder = join(run.repo_root, MARKS_FOLDER);
  writeInside(run.repo_root, join(folder, agent_id), "");
  removeOlder(folder, MARK_KEPT_MS);
}

/** Before an agent's edit or command: refuses what the guard would halt on, and allows what the user has approved. */
export async function fenceAgent(event: HookEvent): Promise<object | undefined> {
  const member = (await memberOf(event)) ?? (await unfiledFixer(event));
  if (!member) return undefined;
  const { run, task, terms } = member;
  // Nothing but TaskStop ends an agent, so it may outlive its run.
  if (!run) return deny("The run that you work for has ended. Change nothing more, and give your reply now.");

  const fixes = (task ? [task] : run.pending).some(changesScope);
  const covered = task && fixes ? terms : null;
  if (event.tool_name === "Bash") return covered && isCheck(event, run, covered) ? allow() : undefined;
  if (!fixes) return deny("A reviewer may change nothing. Report what you would change as a finding.");

  const given = editedPath(event);
  const path = resolve(event.cwd, given);
  const objection = objectionToEdit(run, run.settings, path) ?? (terms && objectionToEdit(run, terms, path));
  if (objection) return deny(objection);
  // The host may read `~` or `..` in its own way.
  const isPlain = normalize(given) === path && !given.split(/[\\/]/).includes("..");
  return covered && isPlain && !hostProtects(run, path) ? allow() : undefined;
}

/** A session that keeps no transcripts files its agents nowhere, and then only our own fixer is known, by its type. */
async function unfiledFixer(event: HookEvent): Promise<Member | undefined> {
  if (event.agent_type !== OWN_FIXER) return undefined;
  const runs = (await liveRunsOf(event))
    .map(({ ledger }) => ledger.run)
    .filter((run) => run.pending.some(changesScope));
  const path = resolve(event.cwd, editedPath(event));
  const run = runs.find((each) => !objectionToEdit(each, each.settings, path)) ?? runs[0] ?? null;
  return { run, task: undefined, terms: null };
}

function editedPath({ tool_name, tool_input }: HookEvent): string {
  return String(tool_name === "NotebookEdit" ? tool_input.notebook_path : tool_input.file_path);
}

function changesScope({ work }: Task): boolean {
  return WORK_KINDS[work.kind].changes === "scope";
}

/** One whole check, in its folder. In the background it would outlast the guard's look at the tree. */
function isCheck({ cwd, tool_input }: HookEvent, run: Run, { checkDir, checks }: Terms): boolean {
  if (tool_input.run_in_background || tool_input.dangerouslyDisableSandbox) return false;
  const lines = [cwd, null].flatMap((from) => checkLines(run.work_root, checkDir, checks, from));
  return lines.includes(String(tool_input.command).trim());
}
