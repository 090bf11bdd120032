import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { mayBeOurs } from "../../lib/claude-code/workflow/is-ours.ts";
import { makeFolder, projectRoot } from "../support/repo.ts";
import { begin, callHook, hookPath } from "./support.ts";

describe("events that are someone else's", () => {
  const folder = makeFolder({ "workflows/improve.js": "return 1;" });

  it.each([
    ["another workflow's reply", { tool_name: "StructuredOutput", tool_input: { findings: [] } }],
    ["a workflow of the same name", { tool_name: "Workflow", tool_input: { scriptPath: "workflows/improve.js" } }],
    ["a workflow that is not there", { tool_name: "Workflow", tool_input: { scriptPath: "gone.js" } }],
    ["another agent's edit", { hook_event_name: "PreToolUse", tool_name: "Edit", agent_type: "other" }],
    ["the end of a session in a project with no run", { hook_event_name: "SessionEnd" }],
  ])("passes over %s", (_name, event) => {
    expect(mayBeOurs({ cwd: folder.root, ...event })).toBe(false);
  });

  it("decides that before it loads the engine", async () => {
    const copy = makeFolder();
    cpSync(dirname(hookPath), copy.root, { recursive: true });
    const chunks = readdirSync(copy.path("chunks")).map((name) => copy.path(`chunks/${name}`));
    const heavy = chunks.filter((path) => readFileSync(path).length > 20_000);
    expect(heavy).not.toEqual([]);
    for (const path of heavy) rmSync(path);
    for (const input of ['{"tool_name":"StructuredOutput","tool_input":{"a":1}}', "not JSON", ""]) {
      expect(await execa(process.execPath, [copy.path("hook.js")], { input })).toMatchObject({
        stdout: "",
        stderr: "",
      });
    }
  });

  it("stays out of a client that a run has started", async () => {
    const { stdout } = await callHook(folder.root, begin({ target: "." }), { CODE_IMPROVER_CHILD: "1" });
    expect(stdout).toBe("");
  });

  it("fences only an agent that has answered, whatever another's command says", async () => {
    const project = makeFolder({ ".code-improver/.answered/a1": "", "sub dir/x": "" });
    const fence = async (event) => {
      const options = { cwd: project.path("sub dir"), input: JSON.stringify(event), reject: false };
      return (await execa("sh", [join(projectRoot, "hooks", "fence.sh")], options)).exitCode;
    };
    const tool_input = { command: '{"agent_id":"a1"}' };
    const events = [
      { agent_id: "a1" },
      { agent_id: "a2", tool_input },
      { tool_input },
      { agent_id: "a1", tool_input: { agent_id: "a2" } },
    ];
    expect(await Promise.all(events.map(fence))).toEqual([2, 0, 0, 2]);
  });
});
