import { chmodSync } from "node:fs";
import { delimiter } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { devDependencies as pins } from "../hosts/package.json";
import { hostEnv, inTurn, runClaude, runInHost, startAnthropic, useTool } from "../hosts/support/index.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

test.each([
  ["current", pins["@anthropic-ai/claude-code"]],
  ["older", pins["claude-code-older"].split("@").at(-1)],
])("the %s Claude Code is the pinned one and follows a script", async (claude, version) => {
  const repo = makeRepo({ "note.txt": "a pear\n" });
  const anthropic = await startAnthropic(inTurn(useTool("Read", { file_path: repo.path("note.txt") }), "Read it."));
  onTestFinished(anthropic.close);

  const run = await runClaude("Read the note.", { cwd: repo.root, env: hostEnv({ anthropic, claude }) });

  expect(run.events.find((event) => event.subtype === "init").claude_code_version).toBe(version);
  expect(run.result.result).toBe("Read it.");
  expect(anthropic.requests.map((request) => request.turn)).toEqual([1, 2]);
  expect(anthropic.requests[0].lastUser).toContain("Read the note.");
  expect(anthropic.requests[1].lastToolResult).toMatchObject({ tool: "Read", text: expect.stringContaining("a pear") });
});

test("a client installed on this machine is out of reach, and the programs beside it are not", async () => {
  const bin = makeFolder({ claude: "#!/bin/sh\necho claude\n", neighbour: "#!/bin/sh\necho neighbour\n" });
  for (const name of ["claude", "neighbour"]) chmodSync(bin.path(name), 0o755);
  vi.stubEnv("PATH", `${bin.root}${delimiter}${process.env.PATH}`);
  const run = { cwd: bin.root, env: hostEnv({ claude: false }) };
  vi.unstubAllEnvs();

  expect((await runInHost("claude", [], run)).code).toBe("ENOENT");
  expect((await runInHost("neighbour", [], run)).stdout).toBe("neighbour");
  expect((await runInHost("codex", ["--version"], run)).stdout).toContain(pins["@openai/codex"]);
});
