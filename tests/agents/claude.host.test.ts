import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { shellWord } from "../../lib/text.ts";
import { agentCall, ask, FINDING, FIX, FLAWED, REVIEW, scriptClaude } from "../hosts/support/agent-call.ts";
import { inTurn, runClaude, runInHost, useTool } from "../hosts/support/index.ts";
import { makeFolder, makeRepo, projectRoot } from "../support/repo.ts";

const claude = { kind: "claude" };
const audit = { kind: "skill", name: "review-kit:audit" };
const answer = (reply) => useTool("StructuredOutput", reply);
const hookOn = (event, command) => JSON.stringify({ hooks: { [event]: [{ hooks: [{ type: "command", command }] }] } });

describe.each(["current", "older"])("the %s Claude Code", (version) => {
  test("reviews with a plugin's agent, reading files and history and changing nothing", async () => {
    const repo = makeRepo(FLAWED);
    const file_path = repo.path("sum.js");
    const model = await scriptClaude(
      inTurn(
        useTool("Read", { file_path }),
        useTool("Bash", { command: "git log --format=%s" }),
        useTool("Write", { file_path, content: "" }),
        useTool("Bash", { command: "echo changed > sum.js" }),
        answer(REVIEW),
      ),
      version,
    );

    const { reply, usage } = await ask({ kind: "agent", name: "review-kit:reviewer" }, repo.root);

    expect(reply).toMatchObject({ kind: "review", findings: [FINDING] });
    expect(usage.tokens).toBe(600);
    expect(usage.cost_usd).toBeGreaterThan(0);
    const { system, toolResults } = model.requests.at(-1);
    expect(system).toContain("You are the review-kit reviewer.");
    expect(toolResults).toMatchObject([
      { text: expect.stringContaining("a - b") },
      { text: "Start" },
      { isError: true },
      { isError: true },
    ]);
    expect(repo.git("status", "--porcelain")).toBe("");
  });

  test("reviews with a skill, which may ask for specialists but cannot start them", async () => {
    const specialists = [{ agent: "review-kit:specialist", prompt: "Are errors handled?" }];
    const model = await scriptClaude(
      inTurn(useTool("Skill", { skill: audit.name }), answer({ ...REVIEW, specialists })),
      version,
    );

    const { reply } = await ask(audit, makeRepo(FLAWED).root);

    expect(reply).toMatchObject({ kind: "review", findings: [FINDING], specialists });
    expect(model.requests[1].user).toContain("This is the review-kit audit.");
    expect(Object.keys(model.requests[0].tools).join()).not.toMatch(/Agent|Task|Workflow/);
  });

  test("can be called from a hook of another session, and fires no hook itself", async () => {
    const notes = makeFolder();
    const repo = makeRepo(FLAWED);
    const call = agentCall(claude, repo.root, { prompt: "Inner review." });
    notes.write({
      "hook.mts": `import { appendFileSync } from "node:fs";
        import { callAgent } from ${JSON.stringify(join(projectRoot, "lib/agents/call-agent.ts"))};
        const note = (text) => appendFileSync(${JSON.stringify(notes.path("log"))}, text + "\\n");
        note("CLAUDECODE=" + process.env.CLAUDECODE);
        if (!process.env.CODE_IMPROVER_CHILD) note((await callAgent(${JSON.stringify(call)})).reply.kind);`,
    });
    const hook = [join(projectRoot, "node_modules/.bin/tsx"), notes.path("hook.mts")].map(shellWord).join(" ");
    repo.write({ ".claude/settings.json": hookOn("Stop", hook) });
    const { env } = await scriptClaude(({ user }) => (user.includes("Inner") ? answer(REVIEW) : "Done."), version);

    await runClaude("Say that you are done.", { cwd: repo.root, env });

    expect(notes.read("log")).toBe("CLAUDECODE=1\nreview\n");
  });
});

test("a fixer edits the tree and nothing outside it", async () => {
  const [repo, elsewhere] = [makeRepo(FLAWED), makeFolder()];
  const file_path = repo.path("sum.js");
  await scriptClaude(
    inTurn(
      useTool("Read", { file_path }),
      useTool("Edit", { file_path, old_string: "a - b", new_string: "a + b" }),
      useTool("Write", { file_path: elsewhere.path("stray"), content: "" }),
      answer(FIX),
    ),
  );

  const { reply } = await ask(claude, repo.root, { role: "fix" });

  expect(reply).toMatchObject({ kind: "fix", ...FIX });
  expect(repo.read("sum.js")).toContain("a + b");
  expect(elsewhere.exists("stray")).toBe(false);
});

test("a finalizer may write, and declares what it created", async () => {
  const repo = makeRepo(FLAWED);
  const write = useTool("Write", { file_path: repo.path("NOTES.md"), content: "It adds.\n" });
  await scriptClaude(inTurn(write, answer({ summary: "Documented", new_files: ["NOTES.md"] })));

  expect((await ask(claude, repo.root, { role: "finalize" })).reply).toMatchObject({ new_files: ["NOTES.md"] });
  expect(repo.read("NOTES.md")).toBe("It adds.\n");
});

test("a specialist reports, also when it is named without its plugin", async () => {
  const model = await scriptClaude(inTurn(answer({ report: "No error is handled." })));

  const { reply } = await ask({ kind: "agent", name: "specialist" }, makeRepo().root, { role: "specialist" });

  expect(reply).toEqual({ kind: "specialist", report: "No error is handled." });
  expect(model.requests[0].system).toContain("You are the review-kit specialist.");
});

test("model, effort and a prompt too long for a command line reach the vendor", async () => {
  const model = await scriptClaude(inTurn(answer(REVIEW)));
  vi.stubEnv("CLAUDE_CODE_EFFORT_LEVEL", "high");
  const prompt = `Don't $(expand) "this" & that\n${"é".repeat(140_000)}`;

  await ask({ ...claude, model: "sonnet", effort: "low" }, makeRepo().root, { prompt });

  expect(model.requests[0].body).toMatchObject({
    model: expect.stringContaining("sonnet"),
    output_config: { effort: "low" },
  });
  expect(model.requests[0].user.includes(prompt)).toBe(true);
});

describe("a skill's review", () => {
  const reviewWith = async (spec, turns, options) => {
    const model = await scriptClaude(inTurn(...turns, answer(REVIEW)));
    return { ...(await ask(spec, makeRepo(FLAWED).root, options)), model };
  };
  const pluginWith = (files) =>
    makeFolder({ ".claude-plugin/plugin.json": JSON.stringify({ name: "other" }), ...files }, "a [plugin], (é)-");

  test("counts when the model leaves out the plugin's prefix", async () => {
    expect((await reviewWith(audit, [useTool("Skill", { skill: "audit" })])).reply.kind).toBe("review");
  });

  test.each([
    ["no skill", []],
    ["another skill", [useTool("Skill", { skill: "simplify" })]],
  ])("does not count if the model invoked %s", async (_what, turns) => {
    const { reply } = await reviewWith(audit, turns);
    expect(reply).toMatchObject({ cause: "bad-reply", message: expect.stringContaining("never invoked") });
  });

  test("is not improvised when the skill is absent", async () => {
    const name = "pr-review-toolkit:review-pr";
    const { reply } = await reviewWith({ kind: "skill", name }, [useTool("Skill", { skill: name })]);
    expect(reply.cause).toBe("unavailable");
    expect(reply.message).toContain("claude plugin install pr-review-toolkit@claude-plugins-official");
  });

  test("is not improvised when models may not invoke the skill", async () => {
    const plugin = pluginWith({ "skills/manual/SKILL.md": "---\ndisable-model-invocation: true\n---\nReview.\n" });
    const turns = [useTool("Skill", { skill: "other:manual" })];
    const { reply } = await reviewWith({ kind: "skill", name: "other:manual" }, turns, { pluginDirs: [plugin.root] });
    expect(reply).toMatchObject({ cause: "unavailable", message: expect.stringContaining("disable-model-invocation") });
  });

  test("may come from a plugin's command, and read the plugin's other files", async () => {
    const plugin = pluginWith({ "commands/look.md": "Follow rules.md.\n", "rules.md": "Mind the signs.\n" });
    const turns = [useTool("Skill", { skill: "other:look" }), useTool("Read", { file_path: plugin.path("rules.md") })];
    const options = { pluginDirs: [plugin.root] };
    const { reply, model } = await reviewWith({ kind: "skill", name: "other:look" }, turns, options);
    expect(reply.kind).toBe("review");
    expect(model.requests.at(-1).lastToolResult.text).toContain("Mind the signs.");
  });
});

test("an installed skill may read its own files, and no others outside the tree", async () => {
  const market = makeFolder({
    ".claude-plugin/marketplace.json": JSON.stringify({
      name: "market",
      owner: { name: "Test" },
      plugins: [{ name: "other", source: "./other" }],
    }),
    "other/.claude-plugin/plugin.json": JSON.stringify({ name: "other" }),
    "other/skills/look/SKILL.md": "---\ndescription: Reviews.\n---\nFollow rules.md.\n",
    "other/skills/look/rules.md": "Mind the signs.\n",
    "private.md": "Not the plugin's.\n",
  });
  const reads = ["other/skills/look/rules.md", "private.md"].map((name) =>
    useTool("Read", { file_path: market.path(name) }),
  );
  const model = await scriptClaude(inTurn(useTool("Skill", { skill: "other:look" }), ...reads, answer(REVIEW)));
  const host = { cwd: makeRepo().root, env: model.env };
  await runInHost("claude", ["plugin", "marketplace", "add", market.root], host);
  await runInHost("claude", ["plugin", "install", "other@market"], host);

  await ask({ kind: "skill", name: "other:look" }, host.cwd, { pluginDirs: [] });

  expect(model.requests.at(-1).toolResults.slice(1)).toMatchObject([
    { text: expect.stringContaining("Mind the signs.") },
    { isError: true },
  ]);
});

test("a reviewer cannot write by redirection or file commands, even where the user allows the shell", async () => {
  const repo = makeRepo(FLAWED);
  const commands = ["node -p 6*7", "echo changed > sum.js", "rm sum.js", "sed -i s/-/+/ sum.js", "touch new.js"];
  const outside = makeFolder();
  commands.push(`touch ${outside.path("a")}`, `echo new > ${outside.path(".b")}`);
  const model = await scriptClaude(inTurn(...commands.map((command) => useTool("Bash", { command })), answer(REVIEW)));
  const settings = makeFolder({ "settings.json": JSON.stringify({ permissions: { allow: ["Bash", "Edit"] } }) });
  vi.stubEnv("CLAUDE_CONFIG_DIR", settings.root);

  await ask(claude, repo.root);

  expect(model.requests.at(-1).toolResults[0].text).toBe("42");
  expect([outside.exists("a"), outside.exists(".b")]).toEqual([false, false]);
  expect(repo.git("status", "--porcelain")).toBe("");
});

describe("the cost cap", () => {
  test("stops a call that crosses it, and reports what was spent", async () => {
    const model = await scriptClaude(inTurn(useTool("Glob", { pattern: "*" }), answer(REVIEW)));
    const { reply, usage } = await ask(claude, makeRepo().root, { costLeftUsd: 1e-7 });
    expect(reply.cause).toBe("budget");
    expect(usage.cost_usd).toBeGreaterThan(1e-7);
    expect(model.requests).toHaveLength(1);
  });

  test("keeps the reply that crossed it", async () => {
    await scriptClaude(inTurn(answer(REVIEW)));
    expect((await ask(claude, makeRepo().root, { costLeftUsd: 1e-7 })).reply).toMatchObject({ findings: [FINDING] });
  });
});
