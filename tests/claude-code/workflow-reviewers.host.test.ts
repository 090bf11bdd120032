import { describe, expect, it, onTestFinished } from "vitest";
import { inTurn, startOpenAi, useTool } from "../hosts/support/index.ts";
import { ledgerOf } from "../support/cli.ts";
import { ARGS, bugFix, bugReview, CLEAN, cleanRepo, flawedRepo, reply, runWorkflow } from "./workflow-support.ts";

const NO_CLEAN_UP = { narration_strip: false, docs_pass: false };

/** Lets nobody through until `count` have arrived, which only agents that run side by side can do. */
function meeting(count) {
  let waiting: (() => void)[] = [];
  return () =>
    new Promise<void>((resolve) => {
      waiting.push(resolve);
      if (waiting.length < count) return;
      for (const release of waiting) release();
      waiting = [];
    });
}

describe("panels and other vendors", () => {
  it("runs a panel side by side with the role's model and effort, and merges its reports", async () => {
    const repo = flawedRepo();
    const meet = meeting(2);
    const args = { ...ARGS, reviewer: [ARGS.reviewer, "claude:sonnet"], reviewerEffort: "low", finalize: NO_CLEAN_UP };
    const review = (request) => meet().then(() => reply(request, bugReview(request)));
    const { result, asked } = await runWorkflow(repo, args, { review });

    expect(result.outcome).toBe("converged");
    expect(Object.keys(ledgerOf(repo).findings)).toEqual(["src/a.js:2:logic"]);
    const own = asked("review").find(({ system }) => system.includes("You review code, and change nothing"));
    expect(own.body).toMatchObject({ model: expect.stringContaining("sonnet"), output_config: { effort: "low" } });
    expect(
      Object.keys(own.tools)
        .filter((tool) => !/^(Grep|Glob)$/.test(tool))
        .sort(),
    ).toEqual(["Bash", "Read", "StructuredOutput"]);
  });

  it("has Codex review beside Claude, and Claude fix, with no agent spent on Codex", async () => {
    const repo = flawedRepo({ ".code-improver.yaml": "reviewer: codex\n" });
    const meet = meeting(2);
    const openai = await startOpenAi((request) => meet().then(() => JSON.stringify(bugReview(request))));
    onTestFinished(openai.close);
    const review = (request) => meet().then(() => reply(request, CLEAN));
    const args = { target: "src", reviewer: ["codex", "claude"], finalize: NO_CLEAN_UP };
    const { result, agents } = await runWorkflow(repo, args, { openai, review });

    expect(result).toMatchObject({ outcome: "converged", rounds_run: 2, changed_files: ["src/a.js"] });
    expect(agents).toEqual(["relay", "review", "fix", "review"]);
    expect(openai.requests).toHaveLength(2);
  });

  it("has Codex fix what Claude finds", async () => {
    const repo = flawedRepo({ ".code-improver.yaml": "fixer: codex\n" });
    const verdicts = [{ id: "src/a.js:2:logic", verdict: "fixed", reason: "Mended." }];
    const edit = useTool("exec_command", { cmd: "echo OK > src/a.js" });
    const openai = await startOpenAi(inTurn(edit, JSON.stringify({ verdicts })));
    onTestFinished(openai.close);
    const { result, agents } = await runWorkflow(repo, { ...ARGS, finalize: NO_CLEAN_UP }, { openai });
    expect(result).toMatchObject({ outcome: "converged", changed_files: ["src/a.js"] });
    expect(agents).toEqual(["relay", "review", "review"]);
  });

  it("asks again while a check outlasts the hook's deadline, and runs the check once", async () => {
    const repo = cleanRepo({
      ".gitignore": "*.log\n",
      ".code-improver.yaml": "check: echo ran >> ran.log; until test -f go.log; do sleep 0.1; done\n",
    });
    let relays = 0;
    const relay = (request) => {
      relays += 1;
      if (relays === 3) repo.write({ "go.log": "" });
      return reply(request);
    };
    const { result } = await runWorkflow(repo, ARGS, { relay, env: { CODE_IMPROVER_HOOK_WAIT_SECONDS: "0.3" } });
    expect(result.outcome).toBe("converged");
    expect(relays).toBeGreaterThanOrEqual(3);
    expect(repo.read("ran.log")).toBe("ran\n");
  });
});

describe("skills as reviewers", () => {
  const invoking = (skill, then) => (request) => (request.turn === 1 ? useTool("Skill", { skill }) : then(request));

  it("runs a skill's specialists side by side and puts their findings in the ledger", async () => {
    const repo = cleanRepo();
    const meet = meeting(2);
    const specialists = ["errors", "limits"].map((prompt) => ({ agent: "review-kit:specialist", prompt }));
    const review = invoking("review-kit:audit", (request) => {
      const titles = request.user.match(/Trouble with \w+/g);
      const finding = { file: "src/a.js", line: 1, severity: "minor", evidence: "The specialist says so." };
      const findings = (titles ?? []).map((title) => ({ ...finding, class: title.split(" ")[2], title }));
      return reply(request, titles ? { ...CLEAN, findings } : { ...CLEAN, specialists });
    });
    const specialist = (request) =>
      meet().then(() => reply(request, { report: `Trouble with ${/^\s*(errors|limits)$/m.exec(request.user)[1]}` }));
    const { result, agents, asked } = await runWorkflow(
      repo,
      { ...ARGS, reviewer: "skill:audit" },
      { review, specialist },
    );

    expect(result).toMatchObject({ outcome: "converged", open_minor_count: 2 });
    expect(Object.keys(ledgerOf(repo).findings).sort()).toEqual(["src/a.js:1:errors", "src/a.js:1:limits"]);
    expect(agents).toEqual(["relay", "review", "specialist", "specialist", "review"]);
    expect(asked("review")[1].user).toContain("This is the review-kit audit");
    expect(asked("specialist")[0].system).toContain("You are the review-kit specialist");
  });

  it("lets a skill fix, too", async () => {
    const fix = invoking("review-kit:audit", (request) => bugFix({ ...request, turn: request.turn - 1 }));
    const args = { ...ARGS, fixer: "skill:review-kit:audit", finalize: NO_CLEAN_UP };
    const { result } = await runWorkflow(flawedRepo(), args, { fix });
    expect(result).toMatchObject({ outcome: "converged", changed_files: ["src/a.js"] });
  });

  it("halts on a missing specialist", async () => {
    const specialists = [{ agent: "review-kit:nobody", prompt: "Look." }];
    const review = invoking("review-kit:audit", (request) => reply(request, { ...CLEAN, specialists }));
    const { result } = await runWorkflow(cleanRepo(), { ...ARGS, reviewer: "skill:review-kit:audit" }, { review });
    expect(result).toMatchObject({ halted: "reviewer-unavailable", notes: [expect.stringContaining("nobody")] });
  });

  it("never takes an improvised review for a missing skill's, here the default of `pr`", async () => {
    const repo = cleanRepo();
    repo.git("switch", "-qc", "feature");
    repo.commit({ "src/a.js": "two\n" });
    const review = invoking("pr-review-toolkit:review-pr", (request) => reply(request, CLEAN));
    const { result } = await runWorkflow(repo, { pr: true }, { review });
    expect(result).toMatchObject({ halted: "reviewer-unavailable", rounds_run: 0 });
    expect(result.notes.join()).toContain("claude plugin install pr-review-toolkit@claude-plugins-official");
  });
});
