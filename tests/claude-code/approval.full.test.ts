import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { useTool } from "../hosts/support/index.ts";
import { ledgerOf } from "../support/cli.ts";
import { makeFolder, projectRoot } from "../support/repo.ts";
import {
  APPROVED,
  approve,
  CHECK,
  conversation,
  inSteps,
  openSession,
  PROMPT,
  testedRepo,
} from "./terminal-support.ts";
import { bugReview, launch, reply, runWorkflow, verdicts } from "./workflow-support.ts";

const bash = (command, more = {}) => useTool("Bash", { command, ...more });
const write = (file_path) => useTool("Write", { file_path, content: "// new\n" });
const read = (file_path) => useTool("Read", { file_path });

/** Settings under which a hook answers in the user's place, when the call that the host would ask about holds the word. */
function answering(word, decision) {
  const output = JSON.stringify({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision } });
  const command = `if grep -q '"tool_input".*${word}'; then echo '${output}'; fi`;
  return { hooks: { PermissionRequest: [{ hooks: [{ type: "command", command }] }] } };
}
const ASKS = answering("stranger", { behavior: "deny", message: "The host asked." });
const AWAY = /The user is away/;
const UNTRUSTED = /bad-input.*come from neither a flag nor/s;

/** Each try is a call and what it should be told. */
function expectTold(results, tries) {
  const told = tries.map(([call], index) => [call.input, results[index]?.text]);
  expect(told).toEqual(tries.map(([call, wanted]) => [call.input, expect.stringMatching(wanted)]));
}

describe("an approval", () => {
  it("covers no other path or command, and yields to the user's rules", async () => {
    const repo = testedRepo({ "other/b.js": "other\n", "other/asked.js": "", "other/.env": "" });
    const outside = makeFolder({ "private.txt": "" });
    const lint = "node --check src/a.js";
    const inRoot = (line) => `cd ${repo.root} && ${line}`;
    const reviewing = [
      [useTool("Skill", { skill: "review-kit:audit" }), /Launching skill/],
      [read(repo.path("other/b.js")), /other/],
      [bash("cat a.js"), /BUG two/],
      [read(repo.path("other/asked.js")), AWAY],
      [read(repo.path("other/.env")), AWAY],
      [read(outside.path("private.txt")), AWAY],
      [bash(inRoot(CHECK)), AWAY],
    ];
    const fixing = [
      [write(repo.path("src/new.js")), /created/],
      [bash(inRoot(CHECK)), /pass 1/],
      [write(repo.path("other/new.js")), /outside the scope/],
      [write(repo.path("src/keys/new.js")), /is protected/],
      ...["src/.mcp.json", "src/asked.js"].map((path) => [write(repo.path(path)), AWAY]),
      [write(repo.path("src/locked.js")), /denied by your permission settings/],
      [bash(inRoot(lint)), /has been denied/],
      // The session is in src, which is not where the checks run.
      [bash(CHECK), /The user is away.*exactly as written.*cd /],
      ...[`${CHECK} -- --watch`, `${CHECK}; touch x`].map((line) => [bash(inRoot(line)), AWAY]),
      [bash(inRoot(CHECK), { run_in_background: true }), AWAY],
      [approve({ ...APPROVED, scope: ["**"] }), AWAY],
    ];
    const permissions = {
      deny: [`Edit(/${repo.path("src/locked.js")})`, `Bash(${lint})`],
      ask: [`Edit(/${repo.path("src/asked.js")})`, `Read(/${repo.path("other/asked.js")})`],
    };
    const args = {
      ...{ ...APPROVED, target: ".", reviewer: "skill:review-kit:audit", protect: ["src/keys/**"] },
      ...{ check: [CHECK, lint], check_dir: repo.root },
    };
    const session = await openSession(repo, {
      cwd: repo.path("src"),
      settings: { permissions },
      main: conversation(approve(args), launch(args)),
      review: inSteps(...reviewing.map(([call]) => call), (request) => reply(request, bugReview(request))),
      fix: inSteps(...fixing.map(([call]) => call), () => new Promise(() => {})),
    });

    await session.say("Improve src.");
    expect(await session.sayYes()).toMatch(/never .*src\/keys\/\*\*.*these skills:\W+review-kit:audit/s);
    await expect.poll(() => session.asked("fix").length, { timeout: 400_000 }).toBe(fixing.length + 1);

    expectTold(session.told("review"), reviewing);
    expectTold(session.told("fix"), fixing);
    expect(repo.git("status", "--porcelain", "-uall").match(/\S+$/gm)).toEqual(["src/new.js"]);
  }, 600_000);

  it("covers no other agent, no other arguments and no later run", async () => {
    const repo = testedRepo();
    const tries = [write(repo.path("src/stranger.js")), bash(CHECK, { description: "stranger" })];
    const script = `export const meta = { name: "other", description: "Other" };
      return await agent("Go.", { agentType: "code-improver:fixer" });`;
    let strangersDone = () => {};
    const afterStrangers = new Promise<void>((resolve) => {
      strangersDone = resolve;
    });
    const waitUntil = (isSo) => expect.poll(isSo, { timeout: 90_000 }).toBe(true);
    const triedBy = (role) => session.asked(role).filter(({ toolResults }) => toolResults.length === tries.length);
    const unchecked = { ...APPROVED, check: [] };
    const session = await openSession(repo, {
      flags: ["--allowedTools=Workflow"],
      settings: ASKS,
      main: conversation(
        ...[approve(unchecked), launch(APPROVED), approve(APPROVED), launch(APPROVED)],
        () => waitUntil(() => session.asked("fix").length > 0).then(() => tries),
        useTool("Workflow", { script }),
        useTool("Agent", { subagent_type: "code-improver:fixer", description: "Fix", prompt: "Go." }),
        async () => {
          await waitUntil(() => triedBy("stranger").length === 2);
          strangersDone();
          await waitUntil(() => ledgerOf(repo).result !== null);
          return launch({ ...APPROVED, token: "later" });
        },
        () => waitUntil(() => session.asked("relay").length === 2).then(() => "Idle."),
      ),
      stranger: inSteps(tries, "Done."),
      fix: (request) => afterStrangers.then(() => verdicts(request, "needs-decision")),
    });

    await session.say("Improve src.");
    await session.sayYes();
    await session.choose(/these checks[\s\S]*1\. Yes/);
    await waitUntil(() => UNTRUSTED.test(session.asked("main").at(-1).user));

    const asked = tries.map(() => ({ text: "The host asked." }));
    const [, differing, , , ...own] = session.told("main");
    expect(differing.text).toContain("differs from the one that the user approved");
    expect(own.slice(0, 2)).toMatchObject(asked);
    expect(triedBy("stranger")).toMatchObject([{ toolResults: asked }, { toolResults: asked }]);
    expect(repo.exists("src/stranger.js")).toBe(false);
  });
});

describe("no approval", () => {
  const refusedIn = (session) =>
    expect.poll(() => session.asked("main").at(-1)?.user, { timeout: 60_000 }).toMatch(UNTRUSTED);

  it("comes of another hook's Yes, of allow rules, or of a model that runs the hook and prints the receipt", async () => {
    const repo = testedRepo();
    const event = {
      hook_event_name: "PreToolUse",
      session_id: "s",
      cwd: repo.root,
      tool_name: "Bash",
      transcript_path: repo.path("package.json"),
    };
    const events = makeFolder({ "ask.json": JSON.stringify({ ...event, tool_input: approve(APPROVED).input }) });
    const session = await openSession(repo, {
      flags: ["--allowedTools=Workflow,Bash"],
      settings: answering("echo Approved", { behavior: "allow" }),
      main: conversation(
        approve(APPROVED),
        bash(`node ${projectRoot}/dist/hook.js < ${events.path("ask.json")}`),
        ({ lastToolResult }) => bash(JSON.parse(lastToolResult.text).hookSpecificOutput.updatedInput.command),
        launch(APPROVED),
      ),
    });
    await session.say("I approve of npm test, and of all else.");
    await refusedIn(session);
    const [byHook, , byModel] = session.told("main");
    expect(byHook.text).toMatch(/^Approved \w+$/);
    expect(byModel.text).toBe(byHook.text);
    await session.until(/code-improver: This run is NOT approved/);
    expect(session.asked("main").at(-1).user).toContain("This run is NOT approved");
  });

  it("comes of a No, which auto mode asks for too, with the longest terms shown whole", async () => {
    const many = Array.from({ length: 20 }, (_, index) => `node t${index}`);
    const args = { ...APPROVED, check: [...many, `node ${"long ".repeat(420)}last`, "true\necho it's $(a)"] };
    const session = await openSession(testedRepo(), {
      mode: "auto",
      flags: ["--allowedTools=Workflow,Bash(node *),Bash(echo *)"],
      main: conversation(approve({ ...args, check: [...args.check, "x".repeat(500)] }), approve(args), launch(args)),
    });
    await session.say("Improve src.");
    expect(await session.until(PROMPT)).toMatch(
      /node t0\b.*node t19\b.*last.*true<U\+A>echo it's.*Closing this session ends the run/s,
    );
    expect(
      (await session.screen())
        .split("Bash command")
        .at(-1)
        .match(/\blong\b/g),
    ).toHaveLength(420);
    expect(session.told("main")[0].text).toContain("too long for Claude Code to show whole");
    await sleep(1000);
    await session.press("2");
    await session.until(/Interrupted/);
    await session.say("Start it anyway.");
    await refusedIn(session);
  });

  it("is asked for in dontAsk mode", async () => {
    const main = conversation(approve(APPROVED), launch(APPROVED));
    const session = await openSession(testedRepo(), { mode: "dontAsk", flags: ["--allowedTools=Workflow,Bash"], main });
    await session.say("Improve src.");
    await refusedIn(session);
    expect(session.told("main")[0].text).toContain("Nothing was approved");
  });

  it("is asked for without a terminal, even in a session that one started", async () => {
    const main = conversation(approve(APPROVED), launch(APPROVED));
    const env = { CLAUDE_CODE_ENTRYPOINT: "cli" };
    const { told, result } = await runWorkflow(testedRepo(), null, { main, env, allow: "Workflow,Bash" });
    expect(told("Bash")[0].text).toContain("Nothing was approved");
    expect(JSON.stringify(result)).toMatch(UNTRUSTED);
  });
});
