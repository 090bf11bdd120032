import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ERRAND_KEY, isMapping, TICKET_KEY } from "./protocol.ts";

/** Our workflow by its name, by its file, or by the copy that the host keeps of it. */
const OUR_WORKFLOW = /^(code-improver:)?improve$|(^|[/\\])workflows[/\\](improve|scripts[/\\]improve-wf_[\w-]+)\.js$/;

/** Whether an event may concern a run. The hook fires for everyone's agents, so this loads nothing and runs nothing. */
export function mayBeOurs(event: unknown, projectFolder = process.env.CLAUDE_PROJECT_DIR): boolean {
  if (!isMapping(event)) return false;
  const input = isMapping(event.tool_input) ? event.tool_input : {};
  if (event.tool_name === "StructuredOutput") return ERRAND_KEY in input || TICKET_KEY in input;
  if (event.tool_name === "Workflow") return OUR_WORKFLOW.test(String(input.scriptPath ?? input.name));
  if (event.tool_name === "Skill" && !event.agent_id) return false;
  return [event.cwd, projectFolder].some((folder) => typeof folder === "string" && hasRunsAbove(folder));
}

function hasRunsAbove(folder: string): boolean {
  return existsSync(join(folder, ".code-improver")) || (dirname(folder) !== folder && hasRunsAbove(dirname(folder)));
}
