import { describe, expect, it, vi } from "vitest";
import { isAlive } from "../../lib/system/process/identity.ts";
import { hang, httpError, useTool } from "../hosts/support/index.ts";
import { cli, ledgerOf } from "../support/cli.ts";
import {
  ARGS,
  bugFix,
  CLEAN,
  cleanRepo,
  flawedRepo,
  launch,
  reply,
  runWorkflow,
  taskIdIn,
} from "./workflow-support.ts";

/** A fixer that makes its edit and then never answers. */
function stuckFixer() {
  let reached = () => {};
  const midFix = new Promise<void>((resolve) => {
    reached = resolve;
  });
  const fix = (request) => {
    if (request.turn < 3) return bugFix(request);
    reached();
    return hang();
  };
  return { midFix, fix };
}

describe("stopping", () => {
  it("cancels on TaskStop in mid-fix but not of another task, refuses a replay, and carries on in a new run", async () => {
    const repo = flawedRepo();
    const { midFix, fix } = stuckFixer();
    const results: unknown[] = [];
    const other =
      'export const meta = { name: "other", description: "Sleeps." };\nawait new Promise((r) => setTimeout(r, 50000));';
    const main = async (request) => {
      const [first] = request.toolResults;
      if (request.turn === 2) await midFix;
      if (request.turn === 4 || request.turn === 5) results.push(ledgerOf(repo));
      const steps = [
        () => launch(ARGS),
        () => useTool("Workflow", { script: other }),
        () => useTool("TaskStop", { task_id: taskIdIn(request) }),
        () => useTool("TaskStop", { task_id: taskIdIn({ toolResults: [first] }) }),
        () => useTool("Workflow", { ...launch(ARGS).input, resumeFromRunId: /Run ID: (\S+)/.exec(first.text)[1] }),
        () => launch(ARGS),
      ];
      return steps[request.turn - 1]?.() ?? "Done.";
    };
    const { result, told, agents } = await runWorkflow(repo, null, { main, fix });

    expect(told("TaskStop")).toMatchObject([{ isError: false }, { isError: false }]);
    expect(results).toMatchObject([
      { result: null },
      { result: { halted: "cancelled", changed_files: ["src/a.js"] }, run: { signal: "user_canceled", pending: [] } },
    ]);
    expect(told("Workflow")[2]).toMatchObject({ isError: true, text: expect.stringContaining("its own ledger") });
    expect(result).toMatchObject({ outcome: "converged", fix_rounds: 0, changed_files: ["src/a.js"] });
    expect(ledgerOf(repo).findings["src/a.js:2:logic"].status).toBe("resolved");
    expect(agents).toEqual(["relay", "review", "fix", "relay", "review", "finalize"]);
  });

  it("is cancelled when the session ends under it, as at the -p ceiling with nobody waiting", async () => {
    const repo = flawedRepo();
    const { midFix, fix } = stuckFixer();
    const main = ({ turn }) => (turn === 1 ? launch({ ...ARGS, token: "t" }) : midFix.then(() => "Done."));
    const { result } = await runWorkflow(repo, null, {
      main,
      fix,
      env: { CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS: "300" },
    });
    expect(result).toBeUndefined();
    await expect.poll(() => ledgerOf(repo).result?.halted, { timeout: 20_000 }).toBe("cancelled");
    expect((await cli(repo.root, ["wait", "--token", "t"])).exitCode).toBe(4);
  });

  it("ends a running check on TaskStop", async () => {
    const repo = cleanRepo({ ".gitignore": "pid\n", ".code-improver.yaml": "check: echo $$ > pid; sleep 50\n" });
    const main = async (request) => {
      if (request.turn !== 2) return request.turn === 1 ? launch(ARGS) : "Done.";
      await vi.waitUntil(() => repo.exists("pid"), { timeout: 30_000 });
      return useTool("TaskStop", { task_id: taskIdIn(request) });
    };
    await runWorkflow(repo, null, { main });
    expect(ledgerOf(repo).result).toMatchObject({ halted: "cancelled", notes: [expect.stringContaining("TaskStop")] });
    expect(isAlive({ pid: Number(repo.read("pid")), started: null })).toBe(false);
  });

  it("keeps the fixer from editing once the command line has cancelled its run", async () => {
    const repo = flawedRepo();
    const fix = async (request) => {
      if (request.turn === 2) await cli(repo.root, ["cancel"]);
      return bugFix(request);
    };
    const { result } = await runWorkflow(repo, ARGS, { fix });
    expect(result.halted).toBe("cancelled");
    expect(repo.git("status", "--porcelain")).toBe("");
  });

  it("does not wait for the rest of a panel once the command line has cancelled its run", async () => {
    const repo = cleanRepo();
    let reviews = 0;
    const review = async (request) => {
      if (++reviews === 1) return hang();
      await cli(repo.root, ["cancel"]);
      return reply(request, CLEAN);
    };
    const { result } = await runWorkflow(repo, { ...ARGS, reviewer: [ARGS.reviewer, "claude"] }, { review });
    expect(result).toMatchObject({ halted: "cancelled", rounds_run: 0 });
  });

  it("halts, with no second try beside it, when an agent outlasts call_timeout", async () => {
    const repo = cleanRepo();
    const { result, agents } = await runWorkflow(repo, { ...ARGS, call_timeout: 1 }, { review: hang });
    expect(result).toMatchObject({ halted: "reviewer-failed", notes: [expect.stringContaining("within 1s")] });
    expect(agents).toEqual(["relay", "review", "relay"]);
    expect(ledgerOf(repo).result).toEqual(result);
  });
});

describe("failures", () => {
  it("halts with the install hint for a missing reviewer", async () => {
    const { result, agents } = await runWorkflow(cleanRepo(), { ...ARGS, reviewer: "agent:plugin-dev:skill-reviewer" });
    expect(result.halted).toBe("reviewer-unavailable");
    expect(result.notes.join()).toContain("claude plugin install plugin-dev@claude-plugins-official");
    expect(agents).toEqual(["relay", "relay"]);
  });

  it("halts before any review with hooks disabled, and points to the command line", async () => {
    const repo = flawedRepo();
    const { result, agents } = await runWorkflow(repo, ARGS, { flags: ["--settings", '{"disableAllHooks":true}'] });
    expect(result).toMatchObject({
      halted: "hooks-unavailable",
      notes: [expect.stringContaining("code-improver run")],
    });
    expect(agents).toEqual(["relay"]);
    expect(repo.exists(".code-improver")).toBe(false);
  });

  it.each([
    ["tidies the arguments", { code_improver_errand: { kind: "begin", args: { ...ARGS, decision: '"café" - ok' } } }],
    ["mistypes the checksum", { checksum: "sum-0" }],
  ])("starts with the arguments as they were given when the relay always %s", async (_slip, fields) => {
    const repo = cleanRepo();
    const decision = "“cafe\u0301”\u00a0— ok 😀\n".repeat(200).trim();
    const relay = (request) => reply(request, fields);
    const { result, asked } = await runWorkflow(repo, { ...ARGS, decision, check: null }, { relay });
    expect(result.outcome).toBe("converged");
    expect(asked("relay")).toHaveLength(1);
    expect(ledgerOf(repo).decisions).toMatchObject([{ text: decision }]);
  });

  it("takes a review after a mistyped and a null ticket, though it has nulls and keys of its own", async () => {
    const review = (request) => {
      const ticket = reply(request).input.code_improver_ticket;
      const slips = [`x${ticket.slice(1)}`, null].map((slip) => ({ code_improver_ticket: slip }));
      return reply(request, { ...CLEAN, ...(slips[request.turn - 1] ?? { rulings: null, unable: null, score: 9 }) });
    };
    const { result, agents, asked } = await runWorkflow(cleanRepo(), ARGS, { review });
    expect([result.outcome, agents, asked("review").length]).toEqual(["converged", ["relay", "review"], 3]);
  });

  it("has the same agent repair a miscopied errand and a review that lacks a ruling", async () => {
    const relay = (request) => {
      const { input } = reply(request);
      const slip = { ...input.code_improver_errand, args: { ...ARGS, target: "." } };
      return reply(request, request.turn === 1 ? { code_improver_errand: slip, checksum: "sum-0" } : {});
    };
    const repo = flawedRepo();
    let reviews = 0;
    const finding = { file: "src/a.js", line: 2, class: "logic", severity: "major", title: "BUG", evidence: "See." };
    const ruling = { id: "src/a.js:2:logic", ruling: "resolved", reason: "Gone." };
    const answers = [{ ...CLEAN, findings: [finding] }, CLEAN, { ...CLEAN, rulings: [ruling] }];
    const review = (request) => reply(request, answers[reviews++]);
    const args = { ...ARGS, finalize: { narration_strip: false, docs_pass: false } };
    const { result, agents, asked } = await runWorkflow(repo, args, { relay, review });

    expect(result.outcome).toBe("converged");
    expect(agents).toEqual(["relay", "review", "fix", "review"]);
    expect(asked("relay")[1].lastToolResult.text).toContain("not an exact copy");
    expect(asked("review")[2].lastToolResult.text).toContain("these have none: src/a.js:2:logic");
    const [first, ...repaired] = ledgerOf(repo).run.steps.filter(({ kind }) => kind === "review");
    expect(repaired.map(({ tokens }) => tokens)).toEqual([first.tokens, first.tokens]);
  });

  it("tries once more after an agent that gives no structured reply, and never takes prose for a clean review", async () => {
    const { result, agents } = await runWorkflow(cleanRepo(), ARGS, { review: () => "No issues found." });
    expect(result).toMatchObject({ halted: "reviewer-failed", rounds_run: 0 });
    expect(agents).toEqual(["relay", "review", "relay", "review", "relay"]);
  });

  it("reports a rate limit in the vendor's words, and spends no round", async () => {
    const { result } = await runWorkflow(cleanRepo(), ARGS, { review: () => httpError(429, "Back at five") });
    expect(result).toMatchObject({ halted: "rate-limited", rounds_run: 0 });
    expect(result.notes.join()).toContain("Back at five");
  });

  it("waits out a rate limit that stops the relay too, when allowed to", async () => {
    const limited = new Set(["review", "relay"]);
    let relays = 0;
    const { result, agents } = await runWorkflow(
      cleanRepo(),
      { ...ARGS, rate_limit_wait: 0.01 },
      {
        review: (request) => (limited.delete("review") ? httpError(429) : reply(request, CLEAN)),
        relay: (request) => (relays++ > 0 && limited.delete("relay") ? httpError(429) : reply(request)),
      },
    );
    expect(result).toMatchObject({ outcome: "converged", notes: [expect.stringContaining("Waited for a rate limit")] });
    expect(agents).toEqual(["relay", "review", "relay", "relay", "review"]);
  });

  it("has the session's model relay where the small one is not on offer", async () => {
    const isSmall = ({ body }) => body.model.includes("haiku");
    const relay = (request) => (isSmall(request) ? httpError(403) : reply(request));
    let first = "";
    const review = (request) => {
      first ||= request.agentId;
      return request.agentId === first ? "No structured reply." : reply(request, CLEAN);
    };
    const { result, asked } = await runWorkflow(cleanRepo(), ARGS, { relay, review });
    expect(result.outcome).toBe("converged");
    expect(asked("relay").map(isSmall)).toEqual([true, false, false]);
    expect(asked("relay")[1].body.model).toBe(asked("main")[0].body.model);
  });

  it("returns a halt of its own when an outage takes the relay too", async () => {
    let isDown = false;
    const review = () => {
      isDown = true;
      return httpError(500);
    };
    const { result } = await runWorkflow(cleanRepo(), ARGS, {
      review,
      relay: (request) => (isDown ? httpError(500) : reply(request)),
    });
    expect(result).toMatchObject({ halted: "reviewer-failed", notes: [expect.stringContaining("run again")] });
  });
});
