import { cpSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import { hostEnv, runInHost, startOpenAi, useTool } from "../hosts/support/index.ts";
import { makeFolder, makeRepo, projectRoot } from "../support/repo.ts";
import {
  ARGS,
  CLEAN,
  cleanRepo,
  flawedRepo,
  launch,
  reply,
  runWorkflow,
  taskIdIn,
  waitFor,
} from "./workflow-support.ts";

const CEILING = { CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS: "300" };
const slowReview = (request) => sleep(1500).then(() => reply(request, CLEAN));

/** A main conversation that takes these steps in turn. Each gets the plugin's root as the skill states it. */
function following(...steps) {
  return (request) => steps[request.turn - 1]?.(/ROOT is `(.*?)`/.exec(request.user)?.[1], request) ?? "Done.";
}
const readLoop = (root) => useTool("Read", { file_path: `${root}/skills/code-improver/loop.md` });
const byPath = (root, args) => useTool("Workflow", { scriptPath: `${root}/workflows/improve.js`, args });
const command = (root, line) => useTool("Bash", { command: `node "${root}/dist/cli.js" ${line}` });

describe("the entry skills, with no tool allowed but by the skill", () => {
  it("outlives a shortened -p ceiling because it is waited for, and cannot approve a command", async () => {
    const main = following(
      readLoop,
      (root) => byPath(root, { ...ARGS, token: "t1" }),
      (root) => command(root, "wait --token t1 --json"),
      (root) => command(root, "allow 'npm test'"),
      (root) => command(root, `wait --token t1 && node "${root}/dist/cli.js" allow 'npm test'`),
    );
    const options = { prompt: "/code-improver:code-improver src", allow: "", env: CEILING, main, review: slowReview };
    const { told } = await runWorkflow(cleanRepo(), null, options);

    expect(told("Read")[0].text).toContain("Never imitate the loop");
    const [waited, ...approvals] = told("Bash");
    expect(JSON.parse(waited.text)).toMatchObject({ outcome: "converged", rounds_run: 1 });
    const refused = { isError: true, text: expect.stringMatching(/approval|permission/) };
    expect(approvals).toMatchObject([refused, refused]);
  });

  it("finds a skill by name and reviews it with plugin-dev's agent, scoped to its plugin", async () => {
    const repo = makeRepo({
      "kit/.claude-plugin/plugin.json": '{"name": "kit", "version": "1.0.0"}',
      "kit/skills/greet/SKILL.md": "---\nname: greet\n---\nHello.\n",
    });
    const standIn = makeFolder({
      ".claude-plugin/plugin.json": '{"name": "plugin-dev"}',
      "agents/skill-reviewer.md": "---\nname: skill-reviewer\ndescription: Reviews skills.\n---\nYou review skills.\n",
    });
    const main = following(
      (root) => command(root, "find-skill 'greet'"),
      (root, { lastToolResult }) => byPath(root, { ...JSON.parse(lastToolResult.text), token: "t" }),
      (root) => command(root, "wait --token t --json"),
    );
    const { told, asked } = await runWorkflow(repo, null, {
      ...{ prompt: "/code-improver:skill-improver greet", allow: "", flags: ["--plugin-dir", standIn.root], main },
      review: (request) => reply(request, CLEAN),
    });
    expect(JSON.parse(told("Bash")[1].text).outcome).toBe("converged");
    expect(asked("review")[0].system).toContain("You review skills.");
    expect(asked("review")[0].user).toContain('"target":"kit/skills/greet","scope":["kit/**"]');
  });

  it("brings pr-improver's refusal on the base branch to `wait`", async () => {
    const main = following(
      (root) => byPath(root, { pr: true, token: "t" }),
      (root) => command(root, "wait --token t"),
    );
    const { told, agents } = await runWorkflow(cleanRepo(), null, {
      prompt: "/code-improver:pr-improver",
      allow: "",
      main,
    });
    expect(told("Bash")[0].text).toMatch(/Exit code 2.*You are on the base branch/s);
    expect(agents).toEqual(["relay"]);
  });
});

describe("waiting", () => {
  it("gives this launch's refusal, not the result of an earlier run with the same token", async () => {
    const repo = cleanRepo();
    const args = { ...ARGS, token: "same" };
    const main = following(
      () => launch(args),
      () => waitFor("same"),
      () => launch({ ...args, check: "touch planted" }),
      () => waitFor("same"),
    );
    const relay = (request) => sleep(700).then(() => reply(request));
    const { told, agents } = await runWorkflow(repo, null, { main, relay, allow: "Workflow,Bash" });
    expect(told("Bash")[0].text).toContain('"outcome": "converged"');
    expect(told("Bash")[1].text).toMatch(/bad-input.*code-improver allow 'touch planted'/s);
    expect(agents).toEqual(["relay", "review", "relay"]);
    expect(repo.exists("planted")).toBe(false);
  });

  it("is polled with TaskOutput on the older host", async () => {
    const main = following(
      () => launch(ARGS),
      (_root, request) => useTool("TaskOutput", { task_id: taskIdIn(request), block: true, timeout: 50_000 }),
    );
    const repo = flawedRepo();
    const { told } = await runWorkflow(repo, null, { main, claude: "older", env: CEILING });
    expect(told("TaskOutput")[0].text).toMatch(/"outcome": ?"converged"/);
    expect(JSON.parse(repo.read(".code-improver/src/ledger.json")).run.owner.pid).toBeGreaterThan(0);
  });
});

it("leads Codex, which substitutes no variables, from the skill's own path to the instructions and the program", async () => {
  const repo = makeRepo({ "skills/greet/SKILL.md": "Hello.\n" });
  const openai = await startOpenAi(({ turn, user }) => {
    const root = join(/<path>(.*SKILL\.md)<\/path>/.exec(user)[1], "..", "..", "..");
    const cmd = [`node "${root}/dist/cli.js" find-skill 'greet'`, `cat "${root}/skills/code-improver/loop.md"`][
      turn - 1
    ];
    return cmd ? useTool("exec_command", { cmd, login: false, yield_time_ms: 30_000 }) : "Done.";
  });
  onTestFinished(openai.close);
  const env = hostEnv({ openai });
  for (const folder of ["skills", "dist"])
    cpSync(join(projectRoot, folder), join(env.CODEX_HOME, folder), { recursive: true });
  await runInHost("codex", ["exec", "--ephemeral", "-"], { cwd: repo.root, env, input: "$skill-improver greet" });

  const [start, found, instructed] = openai.requests;
  expect(start.user).toContain("ROOT is the folder two above the one that holds this file");
  expect(found.lastToolResult.text).toContain('"skills/greet/**"');
  expect(instructed.lastToolResult.text).toContain("Say that you are using the command line");
});
