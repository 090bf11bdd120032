import { stopRun } from "../../run/step.ts";
import { endConversation } from "../conversation/ending.ts";
import { admitLaunch } from "./approval/ask.ts";
import { launchKey, tokenIn } from "./arguments.ts";
import { deny, findRun, type HookEvent, liveRunsOf, sessionFolders } from "./event.ts";
import { HookRecords } from "./hook-records.ts";
import { beginRequest, checksum, WORKFLOW_NAME } from "./protocol.ts";

/** Before the Workflow tool runs our script, and so before anyone can `wait` for it. */
export async function beforeLaunch(event: HookEvent): Promise<object | undefined> {
  const { cwd, session_id, tool_input } = event;
  // A replay would repeat an old result over a tree that has moved on, or let a fixer edit for a run that has ended.
  if (tool_input.resumeFromRunId) {
    return deny(
      `code-improver carries on from its own ledger. Ask for the approval again, as its skill says, and start ${WORKFLOW_NAME} by name with the same arguments and no resumeFromRunId.`,
    );
  }
  const records = await HookRecords.near(cwd);
  records.prune();
  const request = beginRequest(tool_input.args);
  records.write("request", `${session_id} ${checksum(request)}`, request);
  const token = tokenIn(tool_input.args);
  if (token !== null) records.write("token", token, { at: new Date().toISOString(), refused: null });
  return admitLaunch(event);
}

/** Remembers which of the host's tasks the run is, since TaskStop names nothing else. */
export async function afterLaunch({ cwd, session_id, tool_input, tool_response }: HookEvent): Promise<void> {
  const task = tool_response.taskId;
  if (typeof task !== "string") return;
  const records = await HookRecords.near(cwd);
  const launch = launchKey(session_id, tool_input.args);
  records.write("launch", launch, { task });
  records.write("task", task, { launch });
}

export async function onTaskStop(event: HookEvent): Promise<void> {
  const task = String(event.tool_response.task_id ?? event.tool_input.task_id);
  for (const folder of sessionFolders(event.cwd)) {
    const records = await HookRecords.near(folder);
    const launch = records.read("task", task)?.launch;
    // A later launch with the same arguments has superseded this task's run, and must go on.
    const begun = launch && records.read("launch", launch)?.task === task && records.read("begun", launch);
    const found = begun && (await findRun(event, begun.run));
    if (found) await stopRun(found.address, begun.run, "cancelled", "Stopped with TaskStop. Run again to carry on.");
  }
}

export async function endSession(session: Pick<HookEvent, "cwd" | "session_id">): Promise<void> {
  for (const folder of sessionFolders(session.cwd)) await endConversation(folder, session.session_id);
  for (const { address, ledger } of await liveRunsOf(session)) {
    await stopRun(address, ledger.run.id, "cancelled", "The Claude Code session ended. Run again to carry on.");
  }
}
