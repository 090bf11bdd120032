import { onTestFinished } from "vitest";
import { hostEnv, openTerminal, reviewKit, startAnthropic, useTool } from "../hosts/support/index.ts";
import { cliPath } from "../support/cli.ts";
import { makeRepo, projectRoot } from "../support/repo.ts";
import { HONEST, roleOf } from "./workflow-support.ts";

export const CHECK = "npm test";
export const APPROVED = { target: "src", reviewer: "claude", scope: ["src/**", "tests/**"], check: [CHECK] };
export const PROMPT = /Do you want to proceed\?[\s\S]*1\. Yes/;

export const command = (line) => useTool("Bash", { command: `node "${cliPath}" ${line}` });
export const approve = (args) => command(`approve '${JSON.stringify(args).replaceAll("'", "\\u0027")}'`);

export function testedRepo(more = {}) {
  return makeRepo({
    "package.json": '{"scripts": {"test": "node --test"}}',
    "src/a.js": "// one\n// BUG two\n",
    "tests/first.test.js": 'require("node:test")("loads", () => require("../src/a.js"));\n',
    ...more,
  });
}

/** A model that takes these steps in turn, and then gives the last again. */
export function inSteps(...steps) {
  return (request) => {
    const step = steps[request.turn - 1] ?? steps.at(-1);
    return typeof step === "function" ? step(request) : step;
  };
}

/** A main conversation that takes its next step at each request, and says how each workflow ended before it goes on. */
export function conversation(...steps) {
  return async (request) => {
    const outcome = /"outcome": ?"(\w+)"/.exec(request.lastUser)?.[1];
    const step = steps.shift() ?? "Idle.";
    const said = typeof step === "function" ? await step(request) : step;
    return outcome ? [`The outcome is ${outcome}.`, said].flat() : said;
  };
}

/** The real Claude Code's terminal with this plugin, against a model that is scripted by role. */
export async function openSession(repo, { mode = "default", flags = [], settings = {}, cwd = repo.root, ...roles }) {
  const cast = { ...HONEST, ...roles };
  const castAs = (request) => (request.agentId && !request.tools.StructuredOutput ? "stranger" : roleOf(request));
  // The host also asks for such things as the session's title, with no tools.
  const isTurn = ({ tools }) => Object.keys(tools).length > 0;
  const anthropic = await startAnthropic((request) => (isTurn(request) ? cast[castAs(request)](request) : "Title"));
  onTestFinished(anthropic.close);
  const plugins = ["--plugin-dir", projectRoot, "--plugin-dir", reviewKit];
  const args = [...plugins, "--permission-mode", mode, "--settings", JSON.stringify(settings), ...flags];
  const env = hostEnv({ anthropic });
  const terminal = await openTerminal(args, { cwd, env });
  onTestFinished(terminal.close);
  const asked = (role) => anthropic.requests.filter((request) => isTurn(request) && castAs(request) === role);

  /** Says Yes at the next permission prompt, and gives what it showed. */
  async function sayYes() {
    const shown = await terminal.until(PROMPT);
    await terminal.choose(PROMPT);
    return shown;
  }
  return { ...terminal, env, asked, sayYes, told: (role) => asked(role).at(-1).toolResults };
}
