import { readdirSync, symlinkSync } from "node:fs";
import { execa } from "execa";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { endSession } from "../../lib/claude-code/workflow/lifecycle.ts";
import { addressesIn } from "../../lib/store/ledger-address.ts";
import { liveProcesses } from "../../lib/store/processes.ts";
import { findRepository } from "../../lib/system/git/repository.ts";
import { isAlive } from "../../lib/system/process/identity.ts";
import { cli, ledgerOf } from "../support/cli.ts";
import { makeFolder } from "../support/repo.ts";
import { begin, callHook, cleanReview, request } from "./support.ts";
import { cleanRepo } from "./workflow-support.ts";

const ARGS = { target: "src", reviewer: "claude", token: "t" };
const SLOW_CHECK = { ".gitignore": "pids\n", ".code-improver.yaml": "check: echo $PPID $$ > pids; sleep 50\n" };
const IMPATIENT = { CODE_IMPROVER_HOOK_WAIT_SECONDS: "0.01" };
const PATIENCE = { timeout: 30_000 };

const lives = (pid) => isAlive({ pid, started: null });

async function wait(folder, ...flags) {
  const { stdout, exitCode } = await cli(folder.root, ["wait", "--json", "--timeout", "0", ...flags]);
  return { ...JSON.parse(stdout), exitCode };
}

async function workerAndCheck(repo) {
  await vi.waitUntil(() => repo.exists("pids") && repo.read("pids").endsWith("\n"), PATIENCE);
  const pids = repo.read("pids").split(" ").map(Number);
  // The check can run before the worker has noted it.
  const [address] = addressesIn(await findRepository(repo.root));
  await vi.waitUntil(() => liveProcesses(address).some(({ pid }) => pid === pids[1]), PATIENCE);
  return pids;
}

function standInHost() {
  const host = execa("sleep", ["60"], { reject: false });
  onTestFinished(() => void host.kill());
  return host;
}

describe("tickets", () => {
  it("starts one run for a begin that is said twice at once, and answers a repeated reply as before", async () => {
    const repo = cleanRepo();
    const [one, other] = await Promise.all([1, 2].map(() => callHook(repo.root, begin(ARGS))));
    expect(other).toEqual(one);
    expect(await wait(repo, "--token", "t")).toMatchObject({ exitCode: 5, run_id: one.run.id, phase: "reviewing" });

    const first = await callHook(repo.path("src"), cleanReview(one.tasks[0].ticket));
    expect(first.result.outcome).toBe("converged");
    expect(await callHook(repo.root, cleanReview(one.tasks[0].ticket))).toEqual(first);
    expect(await wait(repo)).toMatchObject({ exitCode: 0, run_id: one.run.id });
    expect(await wait(repo, "--token", "other")).toMatchObject({ exitCode: 4, run_id: "" });
  });

  it("lets no reviewer answer for another, by a slip or on purpose, or start a run", async () => {
    const repo = cleanRepo();
    const { tasks } = await callHook(repo.root, begin({ ...ARGS, reviewer: ["claude", "claude:opus"] }));
    const slip = await callHook(repo.root, cleanReview(tasks[0].ticket.replace(".1-", ".2-")));
    expect(slip.denied).toContain("not the one that you were given");
    await callHook(repo.root, cleanReview(tasks[0].ticket));
    expect((await callHook(repo.root, cleanReview(tasks[1].ticket))).denied).toBe(slip.denied);
    expect((await callHook(repo.root, { ...begin(ARGS), agent_type: "code-improver:reviewer" })).denied).toBeDefined();
    expect(ledgerOf(repo).run.pending).toHaveLength(1);
  });

  it("is busy for another window, gives way to its own, and then refuses the old ticket", async () => {
    const repo = cleanRepo();
    const old = await callHook(repo.root, begin(ARGS));
    const elsewhere = { ...begin({ ...ARGS, token: "u" }, "second"), session_id: "other" };
    await callHook(repo.root, elsewhere, { CLAUDE_PID: `${standInHost().pid}` });
    expect(await wait(repo, "--token", "u")).toMatchObject({ exitCode: 4, halted: "busy" });

    const { run } = await callHook(repo.root, begin(ARGS, "third"));
    expect((await callHook(repo.root, cleanReview(old.tasks[0].ticket))).result.halted).toBe("cancelled");
    expect(ledgerOf(repo)).toMatchObject({ result: null, run: { id: run.id, round: 0 } });
  });

  it("counts a skill only for the agent that invoked it", async () => {
    const repo = cleanRepo();
    const { tasks } = await callHook(repo.root, begin({ ...ARGS, reviewer: "skill:kit:audit" }));
    const invoke = (agent_id, commandName) =>
      callHook(repo.root, {
        ...{ hook_event_name: "PostToolUse", tool_name: "Skill", agent_type: tasks[0].agentType, agent_id },
        tool_response: { success: true, commandName },
      });
    await Promise.all([invoke("someone-else", "kit:audit"), invoke("reviewer", "audit")]);
    expect((await callHook(repo.root, cleanReview(tasks[0].ticket))).denied).toContain("never invoked");
    await invoke("reviewer", "kit:audit");
    expect((await callHook(repo.root, cleanReview(tasks[0].ticket))).result.outcome).toBe("converged");
  });
});

it("brings a refusal to `wait` outside a repository, and leaves the folder as it was", async () => {
  const folder = makeFolder({ "src/a.js": "one\n" });
  await callHook(folder.root, begin({ ...ARGS, maxRounds: 0 }));
  expect(await wait(folder, "--token", "t")).toMatchObject({
    exitCode: 2,
    notes: [expect.stringContaining("1 to 20")],
  });
  expect([".git", ".code-improver"].filter(folder.exists)).toEqual([]);

  const { progress } = await callHook(folder.root, begin(ARGS));
  expect(progress[0]).toContain("NOT A GIT REPOSITORY");
  expect((await wait(folder, "--token", "t")).exitCode).toBe(5);
});

it("has `wait` tell a run that is slow to start, and one that was superseded, from one that never started", async () => {
  const repo = cleanRepo();
  await callHook(repo.root, { tool_name: "Workflow", tool_input: { name: "code-improver:improve", args: ARGS } });
  expect(await wait(repo, "--token", "t")).toMatchObject({ exitCode: 5, phase: "starting" });
  await callHook(repo.root, begin(ARGS));
  await callHook(repo.root, begin({ ...ARGS, token: "u" }, "second"));
  expect(await wait(repo, "--token", "t")).toMatchObject({ exitCode: 4, halted: "cancelled" });
});

it("halts, in the ledger too, rather than write through a link out of the repository", async () => {
  const [repo, outside] = [cleanRepo(), makeFolder()];
  const { tasks } = await callHook(repo.root, begin(ARGS));
  symlinkSync(outside.root, repo.path(".code-improver/.answered"));
  const { result } = await callHook(repo.root, cleanReview(tasks[0].ticket));
  expect(result).toMatchObject({ halted: "task-failed", notes: [expect.stringContaining("symbolic link")] });
  expect(ledgerOf(repo).result).toEqual(result);
  expect(readdirSync(outside.root)).toEqual([]);
});

describe("workers", () => {
  it("announces a check that is red from the start, before any review", async () => {
    const { progress, tasks } = await callHook(
      cleanRepo({ ".code-improver.yaml": "check: exit 1\n" }).root,
      begin(ARGS),
    );
    expect(progress.join()).toContain("exit 1");
    expect(tasks).toMatchObject([{ stage: "review" }]);
  });

  it("turns a dead worker into a failure, and ends what it left running", async () => {
    const repo = cleanRepo(SLOW_CHECK);
    const { run } = await callHook(repo.root, begin(ARGS), IMPATIENT);
    const [worker, check] = await workerAndCheck(repo);
    process.kill(worker, "SIGKILL");
    const { result } = await callHook(repo.root, request({ kind: "wait", run: run.id }));
    expect(result).toMatchObject({ halted: "task-failed", notes: [expect.stringContaining("died")] });
    expect(lives(check)).toBe(false);
  });

  it("is cancelled, with its check, by the end of its own session and of no other", async () => {
    const repo = cleanRepo(SLOW_CHECK);
    await callHook(repo.root, begin(ARGS), IMPATIENT);
    const pids = await workerAndCheck(repo);
    await endSession({ cwd: repo.root, session_id: "other" });
    expect(pids.every(lives)).toBe(true);
    await callHook(repo.root, { hook_event_name: "SessionEnd", tool_name: undefined });
    expect((await wait(repo, "--timeout", "30")).halted).toBe("cancelled");
    expect(pids.some(lives)).toBe(false);
  });

  it("stops when the host dies", async () => {
    const repo = cleanRepo(SLOW_CHECK);
    const host = standInHost();
    await callHook(repo.root, begin(ARGS), { ...IMPATIENT, CLAUDE_PID: `${host.pid}` });
    const pids = await workerAndCheck(repo);
    host.kill("SIGKILL");
    await vi.waitUntil(() => !pids.some(lives), PATIENCE);
    expect(ledgerOf(repo).result.halted).toBe("abandoned");
  });

  it("has `wait` report a dead host rather than wait for it", async () => {
    const repo = cleanRepo();
    const host = standInHost();
    await callHook(repo.root, begin(ARGS), { CLAUDE_PID: `${host.pid}` });
    host.kill("SIGKILL");
    await host;
    expect(await wait(repo, "--timeout", "80")).toMatchObject({ exitCode: 4, halted: "abandoned" });
  });
});
