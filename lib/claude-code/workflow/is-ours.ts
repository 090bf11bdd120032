import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isMapping } from "../../text.ts";
import { RELAY_KEY, TICKET_KEY, WORKFLOW_NAME } from "./protocol.ts";

/** Whether an event may concern a run. The hook fires for everyone's agents, so this loads nothing and runs nothing. */
export function mayBeOurs(
  event: unknown,
  projectFolder = process.env.CLAUDE_PROJECT_DIR,
): event is Record<string, unknown> {
  if (!isMapping(event)) return false;
  const input = isMapping(event.tool_input) ? event.tool_input : {};
  // hooks/fence.sh has sifted permission requests, edits and commands.
  if (event.hook_event_name === "PermissionRequest") return Boolean(event.agent_id);
  if (event.tool_name === "StructuredOutput") return RELAY_KEY in input || TICKET_KEY in input;
  if (event.tool_name === "Workflow") return isOurWorkflow(input, String(event.cwd));
  if (event.hook_event_name === "PreToolUse") return Boolean(event.agent_id) || event.tool_name === "Bash";
  if (event.tool_name === "Skill" && !event.agent_id) return false;
  return [event.cwd, projectFolder].some((folder) => typeof folder === "string" && hasRunsAbove(folder));
}

/** By its name, or by its text: the host offers a copy of the script for later calls. */
function isOurWorkflow({ name, script, scriptPath }: Record<string, unknown>, cwd: string): boolean {
  try {
    const text = typeof scriptPath === "string" ? readFileSync(resolve(cwd, scriptPath), "utf8") : script;
    return typeof text === "string" ? text.includes(RELAY_KEY) : name === WORKFLOW_NAME;
  } catch {
    return false;
  }
}

function hasRunsAbove(folder: string): boolean {
  return existsSync(join(folder, ".code-improver")) || (dirname(folder) !== folder && hasRunsAbove(dirname(folder)));
}
