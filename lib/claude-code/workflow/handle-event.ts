import { askForApproval } from "./approval/ask.ts";
import { answerForUser } from "./approval/would-ask.ts";
import { eventSchema, type HookEvent } from "./event.ts";
import { fenceAgent } from "./fence.ts";
import { afterLaunch, beforeLaunch, onTaskStop } from "./lifecycle.ts";
import { RELAY_KEY } from "./protocol.ts";
import { onRelayRequest } from "./relay.ts";
import { onReply } from "./reply.ts";
import { onSkillInvoked } from "./skill-use.ts";

const HANDLERS = new Map<string, (event: HookEvent) => Promise<unknown>>([
  ["PreToolUse StructuredOutput", (event) => (RELAY_KEY in event.tool_input ? onRelayRequest(event) : onReply(event))],
  ["PreToolUse Workflow", beforeLaunch],
  ["PreToolUse Bash", (event) => (event.agent_id ? fenceAgent(event) : askForApproval(event))],
  ...["Edit", "Write", "NotebookEdit"].map((tool) => [`PreToolUse ${tool}`, fenceAgent] as const),
  ["PostToolUse Workflow", afterLaunch],
  ["PostToolUse Skill", onSkillInvoked],
  ["PostToolUse TaskStop", onTaskStop],
]);

/** Gives what the hook prints, if anything. */
export async function handleEvent(input: unknown): Promise<unknown> {
  const event = eventSchema.safeParse(input).data;
  if (event?.hook_event_name === "PermissionRequest") return answerForUser(event);
  return event && HANDLERS.get(`${event.hook_event_name} ${event.tool_name}`)?.(event);
}
