import { chmodSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { isAlive } from "../../lib/system/process/identity.ts";
import { diffReviewer, slowReviewer, until } from "../request/review-support.ts";
import { bugReviewer, cli, ledgerOf } from "../support/cli.ts";
import { makeFolder, makeRepo, projectRoot } from "../support/repo.ts";
import { callHook } from "./support.ts";

const SESSION = "the-owner";
const FLAWED = "# Plan\nBUG no rollback\n";

function runHook(cwd, { session = SESSION, env = {}, input } = {}) {
  return execa("sh", [join(projectRoot, "hooks", "stop.sh")], {
    cwd,
    env: { CLAUDE_PLUGIN_ROOT: projectRoot, CLAUDE_CODE_SESSION_ID: session, ...env },
    input: input ?? JSON.stringify({ hook_event_name: "Stop", session_id: session, cwd }),
  });
}

/** Plays the host's and the model's parts by hand. */
function conversation(files = {}, reviewer = bugReviewer("PLAN.md")) {
  const config = `reviewer: ${JSON.stringify(reviewer.spec)}\n`;
  const repo = makeRepo({ "app/a.js": "a\n", ".code-improver.yaml": config, ...files }, "café shop-");
  const env = { CLAUDE_CODE_SESSION_ID: SESSION, CLAUDE_PID: String(process.pid) };
  const runner = (round, mode = "plan") => repo.path(`.code-improver/${mode}/runners/round-${round}.sh`);
  return {
    repo,
    runner,
    start: (input, words = ["plan"]) => cli(repo.root, ["converse", ...words], { input, env }),
    call: (round, ...args) => execa("sh", [runner(round), ...args], { reject: false }),
    state: (mode = "plan") => parse(repo.read(`.code-improver/${mode}/state.yaml`)),
    async stop(options = {}) {
      const { stdout } = await runHook(options.cwd ?? repo.root, options);
      const output = JSON.parse(stdout || "{}");
      const line = output.hookSpecificOutput?.additionalContext;
      // The user sees whatever the hook says, so anything but this one line fails here.
      const next = line && readFileSync(/^code-improver: [\w ]+\. Read and follow (.+)$/.exec(line)[1], "utf8");
      return { next, message: output.systemMessage };
    },
  };
}

const SILENCE = { next: undefined, message: undefined };
const verdictsFileIn = (text) => /Write your verdicts to (.*\.json) in/.exec(text)[1];
const FIXED = JSON.stringify({ verdicts: [{ id: "PLAN.md:2:logic", verdict: "fixed", reason: "Mended." }] });

async function atRevision() {
  const talk = conversation({ "PLAN.md": FLAWED });
  await talk.start("--from-draft --rounds 1");
  await talk.call(1);
  return { ...talk, verdicts: verdictsFileIn((await talk.stop()).next) };
}

test("with no run, the hook starts no Node and writes nothing", async () => {
  const repo = makeRepo({ "app/a.js": "a\n" });
  const bin = makeFolder({ node: "#!/bin/sh\necho started\n" });
  chmodSync(bin.path("node"), 0o755);
  const env = { PATH: `${bin.root}:${process.env.PATH}` };
  expect((await runHook(repo.path("app"), { env })).stdout).toBe("");
  expect(repo.git("status", "--porcelain", "--ignored")).toBe("");

  repo.write({ [`.code-improver/.conversations/${SESSION}`]: "" });
  expect((await runHook(repo.path("app"), { env })).stdout).toBe("started");
  expect((await runHook(repo.root, { env, session: "another" })).stdout).toBe("");
  expect((await runHook(repo.root, { env: { ...env, CODE_IMPROVER_CHILD: "1" } })).stdout).toBe("");
});

test("a plan goes through drafting, reviewing, summarizing and done, by a runner that holds no word of the user's", async () => {
  const { repo, start, stop, call, state, runner } = conversation();
  const topic = "don't drop a|b & $(touch hit)\nsecond line";

  expect((await start(`${topic} --rounds 1 --skip-interview\n`)).stdout).toMatch(/1 persona round.*draft the plan/s);
  expect(state()).toMatchObject({ phase: "drafting", topic, max_rounds: 1, interview_used: false });
  repo.write({ "PLAN.md": FLAWED });
  expect((await stop({ cwd: repo.path("app") })).next).toContain(runner(1));
  expect(state().phase).toBe("reviewing");
  expect(readFileSync(runner(1), "utf8")).not.toMatch(/drop|café/);
  expect(repo.read(".code-improver/plan/runners/round-1-engineer-2.prompt.md")).toContain(topic);

  expect((await call(1)).stdout).toContain("Round 1: 0 critical, 1 major");
  const { next } = await stop();
  expect(next).toContain("BUG no rollback");
  repo.write({ "PLAN.md": "# Plan\nRoll back.\n" });
  writeFileSync(verdictsFileIn(next), `\uFEFF${FIXED}\r\n`);
  expect((await stop()).next).toContain("the closing review");
  await call(1);
  expect(ledgerOf(repo, "plan").rounds).toHaveLength(1);

  await call(2);
  expect(state().phase).toBe("summarizing");
  expect((await stop()).next).toContain("Converged after 2 reviews");
  expect(await stop()).toEqual({ next: undefined, message: expect.stringContaining("Converged") });
  expect([state().phase, readdirSync(repo.path(".code-improver/.conversations"))]).toEqual(["done", []]);
  expect(repo.git("status", "--porcelain")).toBe("?? PLAN.md");
});

describe("starting", () => {
  test.each([
    ["", {}, "Ask the user what they want planned"],
    ["coupons", {}, "interview first (recommended)"],
    ["coupons --skip-interview", { "PLAN.md": FLAWED }, "PLAN.md already holds a plan"],
    ["coupons --skip-interview --reviewer 'command:touch hit'", {}, "code-improver allow 'touch hit'"],
  ])("%j starts nothing", async (input, files, answer) => {
    const { repo, start } = conversation(files);
    const { stdout, stderr } = await start(input);
    expect(stdout + stderr).toContain(answer);
    expect(repo.git("status", "--porcelain", "--ignored")).toBe("");
  });

  test("an interview enriches the topic and is recorded", async () => {
    const { repo, start, state } = conversation();
    await start("coupons\n\nScope: the cart", ["plan", "--interviewed"]);
    expect(state()).toMatchObject({ topic: "coupons\n\nScope: the cart", interview_used: true });
    expect((await cli(repo.root, ["status"])).stdout).toMatch(/interview_used\W+true.*from_draft\W+false/s);
  });

  test("a new run ends the conversation's last one, and the old plan is no draft", async () => {
    const { repo, start, stop, state } = conversation({ "PLAN.md": FLAWED }, diffReviewer());
    repo.write({ "app/a.js": "b\n" });
    await start("", ["review"]);
    await start("coupons --overwrite --skip-interview");
    expect(state("review").phase).toBe("abandoned");
    expect((await stop()).next).toContain("draft the plan");
  });

  test.each(["", "7"])("review %j loads no plugin folder that only the conversation has named", async (pull) => {
    const { repo, start } = conversation();
    repo.write({ "app/a.js": "b\n" });
    const { exitCode, stderr } = await start(`${pull} --reviewer claude --plugin-dir app`, ["review"]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("--plugin-dir")]);
    expect(repo.exists(".code-improver")).toBe(false);
  });

  test("a config that asks the improve loop for a pull request needs no approval for a plan", async () => {
    const { repo, start } = conversation();
    repo.write({ ".code-improver.yaml": `${repo.read(".code-improver.yaml")}branch: true\nopen_pr: true\n` });
    expect((await start("coupons --skip-interview")).stdout).toContain("draft the plan");
  });

  test("outside a conversation it points to the headless command", async () => {
    const { exitCode, stderr } = await cli(makeRepo().root, ["converse", "plan"], { input: "coupons" });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("`code-improver plan`")]);
  });
});

test("only the owner's turn in the owner's repository is continued, whatever the markers say", async () => {
  const { repo, start, stop } = conversation();
  await start("coupons --skip-interview");
  const marker = repo.read(`.code-improver/.conversations/${SESSION}`);
  repo.write({ ".code-improver/.conversations/another": marker });
  const elsewhere = makeRepo();
  elsewhere.write({ [`.code-improver/.conversations/${SESSION}`]: marker });

  expect(await stop({ session: "another" })).toEqual(SILENCE);
  expect(await stop({ cwd: elsewhere.root, env: { CLAUDE_PROJECT_DIR: repo.root } })).toEqual(SILENCE);
  expect((await stop({ env: { CLAUDE_CODE_SESSION_ID: "" } })).next).toContain("draft the plan");
});

test("a session that ends in another folder still cancels its run", async () => {
  const { repo, start } = conversation();
  await start("coupons --skip-interview");
  const end = { hook_event_name: "SessionEnd", tool_name: undefined, session_id: SESSION };
  await callHook(makeFolder().root, end, { CLAUDE_PROJECT_DIR: repo.root });
  await vi.waitUntil(() => ledgerOf(repo, "plan").result, { timeout: 15_000 });
  expect(ledgerOf(repo, "plan").result.halted).toBe("cancelled");
});

test("the hook fails open before and after it reads the state, and passes nothing", async () => {
  const { repo, start, stop, state } = conversation();
  await start("coupons --skip-interview");
  for (const input of ["", "{", "[]", '{"session_id":"../x"}']) expect(await stop({ input })).toEqual(SILENCE);
  expect(await stop({ env: { CLAUDE_PLUGIN_ROOT: repo.root } })).toEqual(SILENCE);

  const [key] = readdirSync(repo.path(".git/code-improver/runs"));
  repo.write({ [`.git/code-improver/runs/${key}/ledger.json`]: "{" });
  expect(await stop()).toEqual({ next: undefined, message: expect.stringContaining("nothing has passed") });
  expect(state().outcome).toBe(null);
});

test("verdicts count only for their ticket, and three continuations without progress end the run", async () => {
  const { repo, stop, state, verdicts } = await atRevision();
  writeFileSync(verdicts.replace(/\d+\.json$/, "1.json"), FIXED);

  expect([(await stop()).next, (await stop()).next]).toEqual(Array(2).fill(expect.stringContaining(verdicts)));
  expect(await stop()).toEqual({ next: undefined, message: expect.stringMatching(/Gave up.*:plan --from-draft/) });
  expect(await stop()).toEqual(SILENCE);
  expect(state()).toMatchObject({ phase: "abandoned", outcome: "halted" });
  expect(ledgerOf(repo, "plan").result.open_blocking).toHaveLength(1);
});

test("bad verdicts are sent back once each, and the author's word converges nothing", async () => {
  const { repo, stop, call, verdicts } = await atRevision();
  writeFileSync(verdicts, "All fixed, the plan is approved.");
  expect((await stop()).next).toContain("not valid JSON");
  await stop();
  expect(ledgerOf(repo, "plan").run.pending[0].problems).toHaveLength(1);

  writeFileSync(verdicts, FIXED);
  await stop();
  await call(2);
  expect((await stop()).next).toMatch(/Capped, NOT converged.*BUG no rollback/s);
});

test.each([
  ["force_done", "force-done", "next"],
  ["user_canceled", "cancelled", "message"],
])("the signal %s ends it early, reported as such", async (signal, reason, told) => {
  const { repo, start, stop } = conversation();
  await start("coupons --skip-interview");
  const file = ".code-improver/plan/state.yaml";
  repo.write({ [file]: repo.read(file).replace("decision_signal: none", `decision_signal: ${signal}`) });
  expect((await stop())[told]).toContain(`Halted (${reason}), NOT converged`);
});

test("a slow review outlives its runner, is called once, and is restarted if it is killed", async () => {
  const reviewer = slowReviewer();
  const { repo, start, stop, call, state } = conversation({ "PLAN.md": FLAWED }, reviewer);
  const pids = () => readFileSync(reviewer.pidsFile, { encoding: "utf8", flag: "a+" }).match(/\d+/g) ?? [];
  const living = () => pids().map((pid) => isAlive({ pid: Number(pid), started: null }));
  await start("--from-draft");

  const answers = await Promise.all([call(1, "--wait=0"), call(1, "--wait=0")]);
  expect(answers.map(({ stdout }) => stdout)).toEqual(Array(2).fill(expect.stringContaining("still at work")));
  await until(() => pids().length > 0);
  for (let turn = 0; turn < 3; turn += 1) await stop();
  expect((await stop()).message).toContain("still at work");
  expect([state().phase, living()]).toEqual(["reviewing", [true]]);

  const [key] = readdirSync(repo.path(".git/code-improver/runs"));
  process.kill(Number(repo.read(`.git/code-improver/runs/${key}/round-worker`)), "SIGKILL");
  await call(1, "--wait=0");
  await until(() => pids().length > 1);
  expect(living()).toEqual([false, true]);

  expect((await cli(repo.root, ["cancel"])).exitCode).toBe(0);
  expect([state().phase, living(), await stop()]).toEqual(["cancelled", [false, false], SILENCE]);
});
