import { expect, test } from "vitest";
import { findClient, listInstalled, resolveInstalled } from "../../lib/agents/installed.ts";
import { devDependencies as pins } from "../hosts/package.json";
import { enterHost, scriptClaude } from "../hosts/support/agent-call.ts";
import { hang, hostEnv, reviewKit } from "../hosts/support/index.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

const agent = (name) => ({ kind: "agent", name });
const skill = (name) => ({ kind: "skill", name });
const resolve = (specs, pluginDirs = [reviewKit]) => resolveInstalled(specs, { cwd: makeRepo().root, pluginDirs });

test("a client is found with its version, or not at all", async () => {
  enterHost(hostEnv());
  expect(await findClient("claude")).toEqual({ version: pins["@anthropic-ai/claude-code"] });
  expect(await findClient("codex")).toEqual({ version: pins["@openai/codex"] });
  enterHost(hostEnv({ codex: false }));
  expect(await findClient("codex")).toBeNull();
});

test.each(["current", "older"])("the %s Claude Code lists what it has without a model", async (version) => {
  const model = await scriptClaude(hang, version);
  const repo = makeRepo({ ".claude/skills/ours/SKILL.md": "---\ndescription: Ours.\n---\nReview.\n" });

  expect(await listInstalled({ cwd: repo.root, pluginDirs: [reviewKit] })).toEqual({
    agents: expect.arrayContaining(["review-kit:reviewer", "review-kit:specialist"]),
    skills: expect.arrayContaining(["review-kit:audit", "ours"]),
  });
  expect((await listInstalled({ cwd: repo.root, pluginDirs: [], untrusted: true })).skills).not.toContain("ours");
  expect(model.requests).toEqual([]);
});

test("names are completed, and all else in a spec is kept", async () => {
  enterHost(hostEnv());
  const others = [{ kind: "claude" }, { kind: "codex" }, { kind: "command", command: "true" }];
  expect(await resolve([{ ...agent("Reviewer"), effort: "low" }, skill("audit"), ...others])).toEqual([
    { ...agent("review-kit:reviewer"), effort: "low" },
    skill("review-kit:audit"),
    ...others,
  ]);
});

test.each([
  [agent("audit"), "audit is a skill, not an agent. Give it as skill:review-kit:audit."],
  [skill("specialist"), "specialist is an agent, not a skill. Give it as agent:review-kit:specialist."],
  [agent("reviewer"), /could be (?=.*other:reviewer)(?=.*review-kit:reviewer)/],
  [agent("plugin-dev:skill-reviewer"), "claude plugin install plugin-dev@claude-plugins-official"],
])("%j is refused with the remedy", async (spec, message) => {
  enterHost(hostEnv());
  const other = makeFolder({
    ".claude-plugin/plugin.json": JSON.stringify({ name: "other" }),
    "agents/reviewer.md": "---\nname: reviewer\ndescription: Reviews.\n---\nReview.\n",
  });
  const refusal = await resolve([{ kind: "claude" }, spec], [reviewKit, other.root]);
  expect(refusal.spec).toBe(spec);
  expect(refusal.message).toMatch(message);
});

test.each([
  [{ kind: "claude" }, "@anthropic-ai/claude-code"],
  [agent("reviewer"), "@anthropic-ai/claude-code"],
  [{ kind: "codex" }, "@openai/codex"],
])("%j is refused when its client is missing", async (spec, name) => {
  enterHost(hostEnv({ claude: false, codex: false }));
  expect(await resolve([spec])).toEqual({ spec, message: expect.stringContaining(`npm install -g ${name}`) });
});

test("commands need no client", async () => {
  enterHost(hostEnv({ claude: false, codex: false }));
  const specs = [{ kind: "command", command: "true" }];
  expect(await resolve(specs)).toEqual(specs);
});
