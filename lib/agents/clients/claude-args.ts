import { resolve } from "node:path";
import { replyJsonSchema } from "../replies/model-reply.ts";
import { mayEdit, replyShapeOf } from "../roles.ts";
import type { AgentCall, Program } from "../types.ts";
import { claudeProtects } from "./protected-paths.ts";

export const CLAUDE_CODE: Program = {
  command: "claude",
  title: "Claude Code",
  use: "the plugin and the default fixer",
  install:
    "Install Claude Code with `npm install -g @anthropic-ai/claude-code`, and check that `claude` is on the PATH.",
  logIn: "claude auth login",
  models: /claude|opus|sonnet|haiku|fable/i,
  protects: claudeProtects,
};

const READING = ["Read", "Grep", "Glob"];
const EDITING = ["Edit", "Write", "NotebookEdit"];

/**
 * Rules with a path also stop the shell's redirections and file commands, even where the user allows them. The host's
 * sandbox makes their folders read-only, and every command fails if the temporary folder is among them. On Linux it
 * passes over a rule that ends in a single star; on macOS it would not.
 */
const NO_SHELL_WRITES = ["Edit(./**)", process.platform === "darwin" ? "Edit(~/**)" : "Edit(//**/*)"];

/** What every Claude Code child gets. Values follow an `=`, so that none can pass for a flag. */
export function childArgs(options: { pluginDirs: readonly string[]; untrusted: boolean }, settings = {}): string[] {
  return [
    "--print",
    "--output-format=stream-json",
    "--verbose",
    "--no-session-persistence",
    `--settings=${JSON.stringify({ ...settings, disableAllHooks: true })}`,
    ...options.pluginDirs.map((folder) => `--plugin-dir=${resolve(folder)}`),
    // This also keeps out the tree's CLAUDE.md files, rules, agents and skills.
    ...(options.untrusted ? ["--setting-sources=user"] : []),
  ];
}

export function claudeArgs(call: AgentCall, readRules: readonly string[]): string[] {
  const { spec } = call;
  const permissions = {
    allow: [...readRules, ...(spec.kind === "skill" ? ["Skill"] : []), ...runnableChecks(call).map(exactRule)],
    deny: mayEdit(call) ? [] : [...EDITING, ...NO_SHELL_WRITES],
  };
  return [
    ...childArgs(call, { permissions }),
    ...toolArgs(call),
    `--json-schema=${JSON.stringify(replyJsonSchema(replyShapeOf(call), "claude"))}`,
    ...(spec.kind === "agent" ? [`--agent=${spec.name}`] : []),
    ...(spec.model ? [`--model=${spec.model}`] : []),
    ...(spec.effort ? [`--effort=${spec.effort}`] : []),
    ...(call.costLeftUsd === null ? [] : [`--max-budget-usd=${call.costLeftUsd}`]),
  ];
}

/** The checks that this call may run. In a rule a `*` matches anything, so a check that holds one is left out. */
export function runnableChecks(call: AgentCall): string[] {
  return mayEdit(call) && !call.untrusted ? (call.checks ?? []).filter((line) => !line.includes("*")) : [];
}

function exactRule(line: string): string {
  return `Bash(${line.replace(/[\\()]/g, "\\$&")})`;
}

function toolArgs(call: AgentCall): string[] {
  const edits = mayEdit(call);
  const tools = [
    ...READING,
    ...(edits ? EDITING : []),
    // Unasked, the shell runs only what reads and what the user has allowed; but their `npm test` runs the tree's code.
    ...(call.untrusted ? [] : ["Bash"]),
    ...(call.spec.kind === "skill" ? ["Skill"] : []),
  ];
  return [
    `--tools=${tools}`,
    `--permission-mode=${edits ? "acceptEdits" : "dontAsk"}`,
    ...(edits && !call.untrusted ? [] : ["--strict-mcp-config"]),
  ];
}
