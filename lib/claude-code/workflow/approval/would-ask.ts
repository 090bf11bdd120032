import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { matchName } from "../../../agents/names.ts";
import { checkLines } from "../../../agents/prompts/own-checks.ts";
import type { Run } from "../../../engine/state/run.ts";
import { WORK_KINDS } from "../../../engine/state/work-kinds.ts";
import { pathWithin } from "../../../system/files.ts";
import { protectedBy } from "../../../system/snapshots/protect.ts";
import { hostProtects, objectionToEdit, realPathOf } from "../edit-rules.ts";
import type { HookEvent } from "../event.ts";
import { memberOf } from "../membership.ts";
import type { Terms } from "./terms.ts";

const REFUSED = "The user is away, and their approval of this run does not cover that.";

/** The host is about to ask the user. In an approved run nobody is there, so the answer is given here. */
export async function answerForUser(event: HookEvent): Promise<object | undefined> {
  const { run, task, terms } = (await memberOf(event)) ?? {};
  if (!run || !terms) return undefined;
  const answer = (decision: object) => ({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision } });
  // The host suggests nothing where a rule of the user's own says to ask.
  if (task && event.permission_suggestions.length > 0 && isHarmless(event, run, terms))
    return answer({ behavior: "allow" });

  const fixes = task && WORK_KINDS[task.work.kind].changes === "scope";
  if (fixes && terms.asksEachEdit && isGuardedEdit(event, run, terms)) return undefined;
  const lines = checkLines(run.work_root, terms.checkDir, terms.checks, event.cwd);
  const advice = [
    "Carry on without it: reading files, and commands that only read, still work.",
    fixes && lines.length > 0 && `You may run these, each alone and exactly as written: ${JSON.stringify(lines)}.`,
    fixes && 'If a fix cannot do without it, give the verdict "needs-decision" and say why.',
  ];
  return answer({ behavior: "deny", message: [REFUSED, ...advice].filter(Boolean).join(" ") });
}

function isGuardedEdit({ tool_name, tool_input, cwd }: HookEvent, run: Run, terms: Terms): boolean {
  const path = resolve(cwd, String(tool_input.file_path));
  return ["Edit", "Write"].includes(tool_name) && hostProtects(run, path) && !objectionToEdit(run, terms, path);
}

function isHarmless({ tool_name, tool_input }: HookEvent, run: Run, terms: Terms): boolean {
  if (tool_name === "Skill") return terms.skills.some((name) => matchName(name, [String(tool_input.skill)]).length > 0);
  const given = tool_name === "Read" ? tool_input.file_path : tool_name === "Grep" && tool_input.path;
  const path = typeof given === "string" && isAbsolute(given) && realPathOf(resolve(given));
  if (!path) return false;
  const inTree = pathWithin(run.work_root, path) ?? pathWithin(terms.root, path);
  if (inTree !== null) return !protectedBy(terms.protect)(inTree);
  const config = process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
  const installed = ["plugins/cache", "skills"].flatMap((folder) => realPathOf(join(config, folder)) ?? []);
  return terms.readsPlugins && installed.some((folder) => pathWithin(folder, path) !== null);
}
