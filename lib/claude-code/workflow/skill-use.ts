import { installHint, matchName } from "../../agents/names.ts";
import { type AgentReply, failure } from "../../engine/state/replies.ts";
import { type HookEvent, repositoriesAround } from "./event.ts";
import { HookRecords } from "./hook-records.ts";
import type { TaskForHost } from "./host-tasks.ts";
import { SKILL_RUNNER } from "./protocol.ts";

/** A skill reviews in the first, and fixes in the second, which is the host's general agent. */
const SKILL_USERS = [SKILL_RUNNER, "workflow-subagent"];

/** The host fires this only for a skill that it found and loaded. */
export async function onSkillInvoked(event: HookEvent): Promise<void> {
  if (!SKILL_USERS.includes(event.agent_type) || event.tool_response.success === false) return;
  for await (const repository of repositoriesAround(event)) {
    const records = HookRecords.of(repository);
    if (!records.exist()) continue;
    const name = String(event.tool_response.commandName ?? event.tool_input.skill).replace(/^\//, "");
    records.write("skills", event.agent_id, [...(records.read("skills", event.agent_id) ?? []), name]);
  }
}

/** A model that cannot find a skill improvises, so its reply counts only if this very agent invoked it. */
export function unlessImprovised(reply: AgentReply, task: TaskForHost, invoked: readonly string[]): AgentReply {
  const { kind, name = "" } = task.work.agent;
  if (kind !== "skill" || task.work.kind === "finalize" || matchName(name, invoked).length > 0) return reply;
  const reminder = `The skill ${name} was never invoked. Invoke it with the Skill tool, by exactly that name, then follow it. If it cannot be loaded, do not work without it.`;
  const gaveUp = reply.kind === "failure" && reply.cause === "failed";
  if (!gaveUp && task.problems.length === 0) return failure("bad-reply", reminder);
  return failure(
    "unavailable",
    `The skill ${name} never ran, so it is not installed, or the Skill tool was denied. ${installHint({ kind, name })}`,
  );
}
