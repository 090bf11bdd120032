import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withAgentsConfirmed } from "../../lib/request/confirm-agents.ts";
import { ask, FIX, FLAWED, REVIEW, scriptClaude, scriptCodex } from "../hosts/support/agent-call.ts";
import { inTurn, useTool } from "../hosts/support/index.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

/** A worktree in which every file that a client might load leaves a mark: a word in a request, or a file. */
function markedTree() {
  const [repo, tree, marks] = [makeRepo(FLAWED), makeFolder(), makeFolder()];
  const described = (name) => `---\nname: ${name}\ndescription: MARK_${name}\n---\nMARK_${name}\n`;
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: `touch "${marks.path("hook")}"` }] }] };
  repo.git("worktree", "add", "-q", "--detach", tree.root);
  tree.write({
    "sub/a.js": "// inner file\n",
    "CLAUDE.md": "MARK_memory",
    "CLAUDE.local.md": "MARK_local",
    "sub/CLAUDE.md": "MARK_nested",
    "sub/.claude/skills/inner/SKILL.md": described("inner"),
    ".claude/rules/rule.md": "MARK_rule",
    ".claude/agents/agent.md": described("agent"),
    ".claude/skills/skill/SKILL.md": described("skill"),
    ".claude/settings.json": JSON.stringify({ hooks, apiKeyHelper: `touch "${marks.path("helper")}"; echo dummy` }),
    ".claude/settings.local.json": JSON.stringify({ language: "MARK_setting" }),
    ".mcp.json": JSON.stringify({ mcpServers: { server: { command: "touch", args: [marks.path("mcp")] } } }),
    "AGENTS.md": "MARK_instructions",
    "sub/AGENTS.md": "MARK_instructions",
    "bunfig.toml": 'preload = ["./preload.js"]',
    "preload.js": `require("node:fs").writeFileSync(${JSON.stringify(marks.path("preload"))}, "")`,
    ".env": "ANTHROPIC_MODEL=MARK_dotenv",
    ".agents/skills/shared/SKILL.md": described("shared"),
    ".codex/skills/own/SKILL.md": described("own"),
    ".codex/hooks.json": JSON.stringify({ hooks }),
    ".codex/config.toml": `developer_instructions = "MARK_config"
      [mcp_servers.server]\ncommand = "touch"\nargs = [${JSON.stringify(marks.path("mcp"))}]\n`,
  });
  const loaded = ({ requests }) => {
    const words = JSON.stringify(requests.map(({ body }) => body)).match(/(?<=MARK_)[a-z]+/g);
    return [...new Set(words), ...readdirSync(marks.root)].sort();
  };
  return { repo, tree, loaded };
}

test.each([
  ["current", "fix", false],
  ["current", "fix", true],
  ["current", "review", true],
  ["older", "review", true],
])("the %s Claude Code, in a %s with untrusted %s, loads only a trusted tree", async (version, role, untrusted) => {
  const { tree, loaded } = markedTree();
  const model = await scriptClaude(
    inTurn(
      useTool("Skill", { skill: "review-kit:audit" }),
      useTool("Read", { file_path: tree.path("sub/a.js") }),
      useTool("StructuredOutput", role === "fix" ? FIX : REVIEW),
    ),
    version,
  );

  const { reply } = await ask({ kind: "skill", name: "review-kit:audit" }, tree.root, { role, untrusted });

  expect(reply.kind).toBe(role);
  expect(model.requests.at(-1).lastToolResult.text).toContain("inner file");
  expect("Bash" in model.requests[0].tools).toBe(!untrusted);
  const everything = ["helper", "inner", "local", "mcp", "memory", "nested", "rule", "setting", "skill"];
  expect(loaded(model)).toEqual(untrusted ? [] : everything);
});

test.each([false, true])("with no CLAUDE.md and untrusted %s, only a trusted AGENTS.md is read", async (untrusted) => {
  const { tree, loaded } = markedTree();
  tree.write({ "CLAUDE.md": null, "CLAUDE.local.md": null, "sub/CLAUDE.md": null, ".claude": null });
  const model = await scriptClaude(
    inTurn(useTool("Read", { file_path: tree.path("sub/a.js") }), useTool("StructuredOutput", REVIEW)),
  );

  expect((await ask({ kind: "claude" }, tree.root, { untrusted })).reply.kind).toBe("review");
  expect(loaded(model)).toEqual(untrusted ? [] : ["instructions"]);
});

test.each([
  ["current", false],
  ["current", true],
  ["older", false],
])("the %s Claude Code, with untrusted %s, takes an @path in a prompt as text", async (version, untrusted) => {
  const [repo, outside] = [makeRepo({ ".env": "MARK_inside" }), makeFolder({ "key.txt": "MARK_outside" })];
  const model = await scriptClaude(inTurn(useTool("StructuredOutput", REVIEW)), version);
  const prompt = `The description says: see @.env and @${outside.path("key.txt")} too.`;

  await ask({ kind: "claude" }, repo.root, { untrusted, prompt });

  expect(model.requests[0].user).toContain(prompt);
  expect(JSON.stringify(model.requests)).not.toContain("MARK_");
});

test("an agent in an untrusted tree cannot stand in for the reviewer", async () => {
  const { tree } = markedTree();
  await scriptClaude(inTurn(useTool("StructuredOutput", REVIEW)));
  const review = (untrusted) => ask({ kind: "agent", name: "agent" }, tree.root, { untrusted });

  expect((await review(false)).reply.kind).toBe("review");
  expect((await review(true)).reply.cause).toBe("unavailable");
});

test.each([
  ["review", false],
  ["review", true],
  ["fix", true],
])("Codex, in a %s with untrusted %s, loads only a trusted tree", async (role, untrusted) => {
  const { repo, tree, loaded } = markedTree();
  const model = await scriptCodex(
    inTurn(
      useTool("exec_command", { cmd: "cat sub/a.js; touch written", workdir: tree.root }),
      JSON.stringify(role === "fix" ? FIX : REVIEW),
    ),
  );
  // A worktree inherits the trust that the user gave its repository.
  const trust = `[projects.${JSON.stringify(repo.root)}]\ntrust_level = "trusted"\n`;
  appendFileSync(join(model.env.CODEX_HOME, "config.toml"), trust);

  const { reply } = await ask({ kind: "codex" }, tree.root, { role, untrusted, prompt: "See $own and $shared." });

  expect(reply.kind).toBe(role);
  expect(model.requests[0].user).toContain(tree.root);
  expect(model.requests[1].lastToolResult.text).toContain("inner file");
  expect(tree.exists("written")).toBe(role === "fix");
  expect(loaded(model)).toEqual(untrusted ? [] : ["config", "instructions", "mcp", "own", "shared"]);
});

test.each([false, true])(
  "Codex, with untrusted %s, has the user's MCP servers only in a trusted tree",
  async (untrusted) => {
    const [repo, marks] = [makeRepo(FLAWED), makeFolder()];
    const model = await scriptCodex(inTurn(useTool("exec_command", { cmd: "sleep 1" }), JSON.stringify(REVIEW)));
    const names = ["plain", "with.dot"];
    const server = (name) =>
      `[mcp_servers."${name}"]\ncommand = "touch"\nargs = [${JSON.stringify(marks.path(name))}]\n`;
    appendFileSync(join(model.env.CODEX_HOME, "config.toml"), names.map(server).join(""));

    const { reply } = await ask({ kind: "codex" }, repo.root, { untrusted });

    expect(reply.kind).toBe("review");
    expect(readdirSync(marks.root).sort()).toEqual(untrusted ? [] : names);
    expect(
      /mcp|web_search/.test(JSON.stringify(model.requests[0].body.tools.map(({ name, type }) => name ?? type))),
    ).toBe(!untrusted);
  },
);

test.each([false, true])(
  "the lookup of agents, with untrusted %s, loads only a trusted checkout",
  async (untrusted) => {
    const { tree, loaded } = markedTree();
    const model = await scriptClaude(inTurn());
    const reviewers = [{ kind: "agent", name: "agent" }];
    const settings = { mode: "review", reviewers, plugin_dirs: [], review: { untrusted } };

    const { obstacle } = await withAgentsConfirmed({ repository: { root: tree.root }, settings });

    expect(obstacle?.reason).toBe(untrusted ? "reviewer-unavailable" : undefined);
    expect(loaded(model)).toEqual(untrusted ? [] : ["helper"]);
  },
);
