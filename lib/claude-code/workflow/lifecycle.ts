import { stopRun } from "../../run/step.ts";
import { endConversation } from "../conversation/ending.ts";
import { launchKey, tokenIn } from "./arguments.ts";
import { deny, findRun, type HookEvent, liveRunsOf, sessionFolders } from "./event.ts";
import { Memos } from "./hook-records.ts";
import { beginErrand, checksum } from "./protocol.ts";

/** Before the Workflow tool runs our script, and so before anyone can `wait` for it. */
export async function beforeLaunch({ cwd, session_id, tool_input }: HookEvent): Promise<object | undefined> {
  // A replay would repeat an old result over a tree that has moved on, or let a fixer edit for a run that has ended.
  if (tool_input.resumeFromRunId) {
    return deny("code-improver carries on from its own ledger. Make the same call without resumeFromRunId.");
  }
  const memos = await Memos.near(cwd);
  memos.prune();
  const errand = beginErrand(tool_input.args);
  memos.write("errand", `${session_id} ${checksum(errand)}`, errand);
  const token = tokenIn(tool_input.args);
  if (token !== null) memos.write("token", token, { at: new Date().toISOString(), refused: null });
  return undefined;
}

/** Remembers which of the host's tasks the run is, since TaskStop names nothing else. */
export async function afterLaunch({ cwd, session_id, tool_input, tool_response }: HookEvent): Promise<void> {
  const task = tool_response.taskId;
  if (typeof task !== "string") return;
  const memos = await Memos.near(cwd);
  const launch = launchKey(session_id, tool_input.args);
  memos.write("launch", launch, { task });
  memos.write("task", task, { launch });
}

export async function onTaskStop(event: HookEvent): Promise<void> {
  const task = String(event.tool_response.task_id ?? event.tool_input.task_id);
  for (const folder of sessionFolders(event.cwd)) {
    const memos = await Memos.near(folder);
    const launch = memos.read("task", task)?.launch;
    // A later launch with the same arguments has superseded this task's run, and must go on.
    const begun = launch && memos.read("launch", launch)?.task === task && memos.read("begun", launch);
    const found = begun && (await findRun(event, begun.run));
    if (found) await stopRun(found.place, begun.run, "cancelled", "Stopped with TaskStop. Run again to carry on.");
  }
}

export async function endSession(session: Pick<HookEvent, "cwd" | "session_id">): Promise<void> {
  for (const folder of sessionFolders(session.cwd)) await endConversation(folder, session.session_id);
  for (const { place, ledger } of await liveRunsOf(session)) {
    await stopRun(place, ledger.run.id, "cancelled", "The Claude Code session ended. Run again to carry on.");
  }
}
