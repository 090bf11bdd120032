import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLEAN, reply, runWorkflow } from "../claude-code/workflow-support.ts";
import { hostEnv, inTurn, startAnthropic, startOpenAi, useTool } from "../hosts/support/index.ts";
import { cli, run } from "../support/cli.ts";
import { makeRepo } from "../support/repo.ts";

const project = (more = {}) =>
  makeRepo({
    "src/a.js": "export const sum = (a, b) => a + b;\n",
    "README.md": "Nothing but words.\n",
    "CLAUDE.md": "RULE FOR CLAUDE\n",
    "AGENTS.md": "RULE FOR AGENTS\n",
    "spec.md": "THE SPEC\n",
    ...more,
  });
const bash = (command) => useTool("Bash", { command });
const rulesIn = ({ body }) =>
  JSON.stringify(body)
    .match(/RULE FOR \w+/g)
    .sort();
const EACH_ONCE = ["RULE FOR AGENTS", "RULE FOR CLAUDE"];

async function host(vendor, ...answers) {
  const model = await { anthropic: startAnthropic, openai: startOpenAi }[vendor](inTurn(...answers), { blind: true });
  onTestFinished(model.close);
  return { model, options: { env: hostEnv({ [vendor]: model }), extendEnv: false } };
}

test.each([
  ["cat", bash("cd src && cat *.js"), ""],
  ["Grep", useTool("Grep", { pattern: "sum" }), ""],
  [
    "only a listing and another file",
    [bash("ls -l src/a.js"), useTool("Read", { file_path: "README.md" })],
    "reviewer-failed",
  ],
])("Claude Code's clean review after %s", async (_, look, halted) => {
  const { model, options } = await host("anthropic", look, useTool("StructuredOutput", CLEAN));
  const result = await run(project(), ["--reviewer", "claude"], options);
  expect(result).toMatchObject({ halted, converged: halted === "" });
  expect(rulesIn(model.requests[0])).toEqual(EACH_ONCE);
});

test("Codex converges when it can read; with a broken sandbox it fails with the cause, which doctor finds too", async () => {
  const { model, options } = await host(
    "openai",
    useTool("exec_command", { cmd: "nl src/a.js" }),
    JSON.stringify(CLEAN),
  );
  const args = ["--reviewer", "codex", "--fixer", "command:true"];
  const doctor = async () => (await cli(project().root, ["doctor", ...args], options)).stdout;
  expect((await run(project(), args, options)).converged).toBe(true);
  expect(rulesIn(model.requests[0])).toEqual(EACH_ONCE);
  expect(await doctor()).not.toContain("sandbox");

  // Codex takes the bubblewrap on the PATH. This one fails as it does where user namespaces are restricted.
  const cause = "bwrap: loopback: Failed RTM_NEWADDR";
  const script = `#!/bin/sh\n[ "$1" = --help ] && exec echo --argv0 --perms --as-pid-1 --ro-bind-fd\necho "${cause}" >&2\nexit 1\n`;
  writeFileSync(join(options.env.PATH.split(delimiter)[0], "bwrap"), script, { mode: 0o755 });
  const result = await run(project(), args, options);
  expect(result.halted).toBe("reviewer-failed");
  expect(result.notes.at(-1)).toContain(cause);

  const calls = model.requests.length;
  expect(await doctor()).toContain(cause);
  expect(model.requests).toHaveLength(calls);
});

test("in the workflow a reviewer that opened nothing is told so, and counts once it has read", async () => {
  const review = (request) => (request.turn === 2 ? bash("cat src/a.js") : reply(request, CLEAN));
  const args = { target: "src", reviewer: "claude", focus: "THE FOCUS", spec: "spec.md" };
  const { result, asked } = await runWorkflow(project({ "CLAUDE.md": "RULE FOR CLAUDE\n@AGENTS.md\n" }), args, {
    review,
    blind: true,
  });

  expect(result.converged).toBe(true);
  expect(asked("review")).toHaveLength(3);
  expect(asked("review")[1].lastToolResult.text).toContain("without opening any of its files");
  expect(asked("review")[0].user).toMatch(/THE FOCUS.*THE SPEC/s);
  expect(rulesIn(asked("review")[0])).toEqual(EACH_ONCE);
});

test("in the workflow a reviewer that never opens a file halts the run", async () => {
  const { result } = await runWorkflow(project(), { target: "src", reviewer: "claude" }, { blind: true });
  expect(result.halted).toBe("reviewer-failed");
});
