import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";

/** Left among a workflow's transcripts, where hooks/fence.sh looks for it too. */
export const RUN_NOTE = "code-improver.json";

/** The host's folder for the workflow that this agent belongs to. */
export function workflowFolder(transcriptPath: string, agentId: string): string | undefined {
  const workflows = join(transcriptPath.replace(/\.jsonl$/, ""), "subagents", "workflows");
  const holdsAgent = (folder: string) =>
    ["meta.json", "jsonl"].some((ending) => existsSync(join(folder, `agent-${agentId}.${ending}`)));
  const names = agentId && existsSync(workflows) ? readdirSync(workflows) : [];
  return names.map((name) => join(workflows, name)).find(holdsAgent);
}

/** The host writes this file when the workflow ends, is stopped or is paused. No hook fires for the last two. */
export function endingFile(folder: string): string {
  return join(folder, "..", "..", "..", "workflows", `${basename(folder)}.json`);
}
