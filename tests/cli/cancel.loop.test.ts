import { readdirSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { startRun } from "../../lib/run/start.ts";
import { step } from "../../lib/run/step.ts";
import { ownerFor } from "../../lib/store/owner.ts";
import { textOf } from "../../lib/system/disk.ts";
import { addWorktree } from "../../lib/system/worktrees/worktree.ts";
import {
  agents,
  begin,
  flawed,
  hangingRun,
  isRunning,
  killedRun,
  MEND,
  MENDED,
  planFor,
  privateLedgerOf,
  until,
} from "../store/support.ts";
import { cli, ledgerOf, run } from "../support/cli.ts";
import { makeFolder } from "../support/repo.ts";

const cancel = (repo, ...args) => cli(repo.path("src"), ["cancel", ...args]);
const stateOf = (repo) => parse(repo.read(".code-improver/src/state.yaml"));

describe("ending a run early", () => {
  it.each([
    ["cancel", 4],
    ["SIGINT", 130],
    ["SIGTERM", 143],
  ])("by %s leaves no process and no lock, keeps the work, and the next run carries on", async (how, exitCode) => {
    const repo = flawed();
    const { owner, pids } = await hangingRun(repo, { first: MEND });
    if (how === "cancel") {
      expect(await cancel(repo)).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("No process") });
      expect([owner.pid, ...pids].filter(isRunning)).toEqual([]);
    } else owner.kill(how);

    expect((await owner).exitCode).toBe(exitCode);
    expect(pids.filter(isRunning)).toEqual([]);
    expect(readdirSync(repo.path(".git/code-improver")).sort()).toEqual(["runs", "snapshots"]);
    expect(stateOf(repo)).toMatchObject({ phase: "cancelled", decision_signal: "user_canceled" });
    expect(ledgerOf(repo)).toMatchObject({
      run: { pending: [] },
      result: { halted: "cancelled", changed_files: ["src/a.js"], open_blocking: [{ id: "src/a.js:2:logic" }] },
    });
    expect(repo.read("src/a.js")).toBe(MENDED);
    expect(await run(repo, agents())).toMatchObject({ converged: true, fix_rounds: 0 });
  });

  it("by done is never a convergence", async () => {
    const repo = flawed();
    const { owner } = await hangingRun(repo);
    expect((await cli(repo.root, ["done"])).stdout).toContain("NOT converged");
    expect(JSON.parse((await owner).stdout)).toMatchObject({ halted: "force-done", converged: false });
    expect(stateOf(repo)).toMatchObject({ phase: "done", decision_signal: "force_done" });
  });

  it("ends an owner that does not answer and an agent that ignores SIGTERM", async () => {
    const repo = flawed();
    const { owner, pids } = await hangingRun(repo, { first: "trap '' TERM" });
    owner.kill("SIGSTOP");
    expect((await cancel(repo)).exitCode).toBe(0);
    expect([owner.pid, ...pids].filter(isRunning)).toEqual([]);
  });

  it("ends what a killed run left behind, and has the guard judge it", async () => {
    const repo = flawed();
    const pids = await killedRun(repo, { first: "echo strayed > other.txt" });
    expect(pids.filter(isRunning)).toEqual(pids);
    expect((await cancel(repo)).stdout).toContain("Violations: other.txt");
    expect(pids.filter(isRunning)).toEqual([]);
    expect(await cancel(repo)).toMatchObject({ exitCode: 0, stdout: "No run is under way." });
  });

  it("ends the agents of a run whose ledger is damaged, and leaves that ledger as it is", async () => {
    const repo = flawed();
    const pids = await killedRun(repo);
    writeFileSync(privateLedgerOf(repo), "{");
    expect((await cancel(repo)).stdout).toContain("cannot be read");
    expect(pids.filter(isRunning)).toEqual([]);
  });

  it("revokes a workflow's tickets, points to TaskStop and leaves its host alone", async () => {
    const repo = flawed();
    const { address, ledger } = await begin(repo, { owner: ownerFor(process.pid, "window") });
    expect((await cancel(repo)).stdout).toContain("TaskStop");
    const clean = { kind: "review", findings: [], rulings: null, specialists: [] };
    expect((await step(address, ledger.run.pending[0].ticket, clean)).result).toMatchObject({ halted: "cancelled" });
  });

  it("ends a conversation's plan with its worker, and removes its runners and its marker", async () => {
    const repo = flawed({ "PLAN.md": "# Plan\n\nShip it.\n" });
    const pidFile = makeFolder().path("pid");
    const reviewer = `echo $$ $PPID > ${pidFile}; exec sleep 120`;
    repo.commit({ ".code-improver.yaml": `reviewer: ${JSON.stringify(`command:${reviewer}`)}\n` });
    const env = { CLAUDE_CODE_SESSION_ID: "window", CLAUDE_PID: String(process.pid) };
    await cli(repo.root, ["converse", "plan"], { env, input: "--from-draft --skip-interview ship" });
    await cli(repo.root, ["converse", "call", ledgerOf(repo, "plan").run.id, "1", "--wait", "0"], { env });
    await until(() => textOf(pidFile).endsWith("\n"));
    const pids = textOf(pidFile).trim().split(" ").map(Number);
    const files = () => [".code-improver/plan/runners", ".code-improver/.conversations/window"].filter(repo.exists);
    expect([pids.filter(isRunning).length, files().length]).toEqual([2, 2]);
    expect((await cli(repo.root, ["status"])).stdout).toMatch(/interview_used: +false\nfrom_draft: +true/);

    expect((await cancel(repo)).exitCode).toBe(0);
    expect([pids.filter(isRunning), files()]).toEqual([[], []]);
    expect(ledgerOf(repo, "plan")).toMatchObject({ result: { halted: "cancelled" }, run: { awaiting_summary: false } });
  });

  it("removes a review's temporary worktree", async () => {
    const repo = flawed();
    const folder = ".code-improver/worktrees/review-1";
    await addWorktree(repo.root, folder, "HEAD");
    const plan = await planFor(repo.root);
    const settings = { ...plan.settings, mode: "review", review: { change: "", untrusted: true } };
    const driver = { driver: "conversation", owner: ownerFor(process.pid, "window"), token: null };
    await startRun({ ...plan, settings, workRoot: repo.path(folder) }, driver);
    expect((await cli(repo.path(folder), ["cancel"])).exitCode).toBe(0);
    expect([repo.exists(folder), repo.git("worktree", "list").split("\n").length]).toEqual([false, 1]);
  });

  it("never guesses among several runs", async () => {
    const repo = flawed({ "lib/x.js": "x" });
    const inPlace = await hangingRun(repo);
    const onBranch = await hangingRun(repo, { target: "lib", args: ["--branch", "--scope", "**"] });
    expect(await cancel(repo)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("Several runs") });

    const worktree = ledgerOf(repo, "lib").run.work_root;
    const { stdout } = await cli(worktree, ["cancel", ledgerOf(repo, "lib").run.id, "--json"]);
    expect(JSON.parse(stdout)).toMatchObject({ ended: [{ target: "lib" }], survivors: [] });
    expect([...inPlace.pids, ...onBranch.pids].filter(isRunning)).toEqual(inPlace.pids);
    await cancel(repo, "--all");
    expect(inPlace.pids.filter(isRunning)).toEqual([]);
  });
});
