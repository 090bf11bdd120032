import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { hostEnv, reviewKit, runClaude, startAnthropic, useTool } from "../hosts/support/index.ts";
import { cliPath } from "../support/cli.ts";
import { makeRepo, projectRoot } from "../support/repo.ts";

export const SCRIPT = join(projectRoot, "workflows", "improve.js");
export const ARGS = { target: "src", reviewer: "agent:review-kit:reviewer" };
export const CLEAN = { findings: [], rulings: [] };

export const flawedRepo = (more = {}) => makeRepo({ "src/a.js": "one\nBUG two\nthree\n", ...more });
export const cleanRepo = (more = {}) => makeRepo({ "src/a.js": "one\n", ...more });
export const launch = (args) => useTool("Workflow", { name: "code-improver:improve", args });
export const waitFor = (token) => useTool("Bash", { command: `node "${cliPath}" wait --token ${token} --json` });
export const taskIdIn = ({ toolResults }) =>
  /Task ID: (\S+)/.exec(toolResults.findLast(({ tool }) => tool === "Workflow").text)[1];

/** Calls StructuredOutput with each `const` of the schema, as a model is asked to, and the given fields. */
export function reply(request, fields = {}) {
  const consts = Object.entries(request.tools.StructuredOutput.properties).filter(([, schema]) => "const" in schema);
  return useTool("StructuredOutput", {
    ...Object.fromEntries(consts.map(([key, schema]) => [key, schema.const])),
    ...fields,
  });
}

export function roleOf({ agentId, tools }) {
  if (!agentId) return "main";
  const roles = { checksum: "relay", findings: "review", verdicts: "fix", report: "specialist", summary: "finalize" };
  return Object.entries(roles).find(([key]) => key in tools.StructuredOutput.properties)[1];
}

/** The findings that a prompt lists as pending or to be fixed. */
export function findingsIn({ user }) {
  return (user.match(/\{"id":.*"evidence":.*\}/g) ?? []).map((line) => JSON.parse(line));
}

export function fileIn({ user }, path = "src/a.js") {
  return join(JSON.parse(/\{"root":.*\}/.exec(user)[0]).root, path);
}

/** Reports each line that holds BUG, and rules on what is pending by whether its line still does. */
export function bugReview(request) {
  const lines = readFileSync(fileIn(request), "utf8").split("\n");
  const pending = findingsIn(request);
  const finding = { file: "src/a.js", class: "logic", severity: "major", evidence: "It says so." };
  return {
    findings: lines
      .map((title, index) => ({ ...finding, line: index + 1, title }))
      .filter(({ title }) => title.includes("BUG") && !pending.some((known) => known.title === title)),
    rulings: pending.map(({ id, title }) => ({
      id,
      ruling: lines.includes(title) ? "still-open" : "resolved",
      reason: "Read it.",
    })),
  };
}

export function verdicts(request, verdict = "fixed", reason = "Mended.") {
  return reply(request, { verdicts: findingsIn(request).map(({ id }) => ({ id, verdict, reason })) });
}

/** Turns BUG into OK with the host's own tools. */
export function bugFix(request) {
  const file_path = fileIn(request);
  if (request.turn === 1) return useTool("Read", { file_path });
  if (request.turn > 2) return verdicts(request);
  return useTool("Edit", { file_path, old_string: "BUG", new_string: "OK", replace_all: true });
}

export const HONEST = {
  relay: (request) => reply(request),
  review: (request) => reply(request, bugReview(request)),
  fix: bugFix,
  finalize: (request) => reply(request, { summary: "Nothing to clean up." }),
};

/**
 * The real Claude Code with this plugin, against a model that is scripted by role. By default the main conversation
 * launches the workflow with `args`, and every agent is honest.
 */
export async function runWorkflow(repo, args, options = {}) {
  const {
    prompt = "Go.",
    allow = "Workflow",
    flags = [],
    env = {},
    cwd = repo.root,
    claude,
    openai,
    blind = false,
    ...roles
  } = options;
  const cast = { ...HONEST, main: ({ turn }) => (turn === 1 ? launch(args) : "Done."), ...roles };
  const anthropic = await startAnthropic((request) => cast[roleOf(request)](request), { blind });
  onTestFinished(anthropic.close);
  const plugins = ["--plugin-dir", projectRoot, "--plugin-dir", reviewKit];
  const run = await runClaude(prompt, {
    cwd,
    env: { ...hostEnv({ anthropic, openai, claude }), ...env },
    args: [...plugins, "--permission-mode", "acceptEdits", ...(allow ? [`--allowedTools=${allow}`] : []), ...flags],
    timeoutMs: 170_000,
  });
  const outputs = run.events
    .filter(
      ({ subtype, status, output_file }) => subtype === "task_notification" && status === "completed" && output_file,
    )
    .map(({ output_file }) => JSON.parse(readFileSync(output_file, "utf8")));
  const asked = (role) => anthropic.requests.filter((request) => roleOf(request) === role);
  return {
    events: run.events,
    outputs,
    result: outputs.at(-1)?.result,
    logs: outputs.at(-1)?.logs,
    asked,
    /** The role of each agent that reached the model, in order. */
    agents: anthropic.requests.filter(({ agentId, turn }) => agentId && turn === 1).map(roleOf),
    /** What the main conversation was told by each of its calls of a tool. */
    told: (name) =>
      asked("main")
        .at(-1)
        .toolResults.filter(({ tool }) => tool === name),
  };
}
