import { join } from "node:path";
import { execa } from "execa";
import { checksum, MARKER, RELAY, RELAY_KEY, TICKET_KEY } from "../../lib/claude-code/workflow/protocol.ts";
import { projectRoot } from "../support/repo.ts";

export const hookPath = join(projectRoot, "dist", "hook.js");

/** The built hook, given a StructuredOutput call as the host would give it. This process stands in for the host. */
export async function callHook(cwd, event, env = {}) {
  const input = JSON.stringify({
    ...{ hook_event_name: "PreToolUse", tool_name: "StructuredOutput", session_id: "session", cwd },
    ...event,
  });
  const { stdout } = await execa(process.execPath, [hookPath], {
    cwd,
    input,
    env: { CLAUDE_PID: `${process.pid}`, ...env },
  });
  const output = stdout ? JSON.parse(stdout).hookSpecificOutput : undefined;
  return { stdout, denied: output?.permissionDecisionReason, ...output?.updatedInput?.[MARKER] };
}

export function request(what, agent_id = "relay") {
  return { agent_id, agent_type: RELAY, tool_input: { [RELAY_KEY]: what, checksum: checksum(what) } };
}

export const begin = (args, agent_id?) => request({ kind: "begin", args }, agent_id);

export function cleanReview(ticket, agent_id = "reviewer") {
  return { agent_id, tool_input: { [TICKET_KEY]: ticket, findings: [], rulings: [] } };
}
