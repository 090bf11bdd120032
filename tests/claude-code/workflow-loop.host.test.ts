import { describe, expect, it } from "vitest";
import { hostEnv, runInHost, TURN_USAGE, useTool } from "../hosts/support/index.ts";
import { bugFixer, bugReviewer, ledgerOf, run } from "../support/cli.ts";
import { makeFolder, projectRoot } from "../support/repo.ts";
import {
  ARGS,
  bugFix,
  CLEAN,
  cleanRepo,
  fileIn,
  flawedRepo,
  reply,
  runWorkflow,
  SCRIPT,
  verdicts,
} from "./workflow-support.ts";

describe("the four outcomes", () => {
  it("converges in 2F+4 agents, checks included, with the findings that the command line gives", async () => {
    const check = `node -e "require('fs').statSync('src/a.js')"`;
    const files = { ".code-improver.yaml": `check: ${JSON.stringify(check)}\n` };
    const repo = flawedRepo(files);
    const { result, agents, logs, asked, outputs } = await runWorkflow(repo, ARGS);

    expect(result).toMatchObject({ outcome: "converged", rounds_run: 2, fix_rounds: 1, changed_files: ["src/a.js"] });
    expect(repo.read("src/a.js")).toBe("one\nOK two\nthree\n");
    expect(agents).toEqual(["relay", "review", "fix", "review", "finalize"]);
    expect(outputs[0].agentCount).toBe(5);
    const phases = outputs[0].workflowProgress
      .filter(({ type }) => type === "workflow_agent")
      .map(({ phaseTitle, label }) => [phaseTitle, label]);
    expect(phases).toEqual([
      ["Begin", "starting the run"],
      ["Round 1: review", "Round 1: reviewing (agent:review-kit:reviewer)"],
      ["Round 1: fix (1 major)", "Round 1: fixing 1 finding (agent:code-improver:fixer)"],
      ["Round 2: review", "Round 2: reviewing (agent:review-kit:reviewer), 1 to rule on"],
      ["Finalize", "cleaning up (agent:code-improver:fixer)"],
    ]);
    expect(logs.filter((line) => line.startsWith("Round"))).toEqual([
      "Round 1: 0 critical, 1 major, 0 minor, 0 info",
      "Round 2: 0 critical, 0 major, 0 minor, 0 info",
    ]);
    expect(Object.keys(asked("relay")[0].tools)).toEqual(["StructuredOutput"]);
    expect(asked("fix")[0].system).toContain("Never weaken, skip or delete a test");

    const ledger = ledgerOf(repo);
    expect(ledger.result).toEqual(result);
    expect(ledger.run.steps.filter(({ kind }) => kind === "check")).toHaveLength(2);
    const aTurn = TURN_USAGE.input_tokens + TURN_USAGE.output_tokens;
    const tokens = ledger.run.steps.filter(({ model }) => model).map((step) => step.tokens / aTurn);
    expect(tokens).toEqual([1, 3, 1, 1]);

    const twin = flawedRepo(files);
    await run(twin, ["--reviewer", bugReviewer().spec, "--fixer", bugFixer().spec]);
    const story = ({ findings }) =>
      Object.values(findings).map(({ id, status, severity, title, history }) => ({
        ...{ id, status, severity, title },
        history: history.map(({ event, round, text }) => [event, round, text]),
      }));
    expect(story(ledger)).toEqual(story(ledgerOf(twin)));
  });

  it("spends six agents on one round when the clean-up changes something, which is then reviewed", async () => {
    const repo = flawedRepo();
    const finalize = (request) =>
      [
        useTool("Read", { file_path: fileIn(request) }),
        useTool("Edit", { file_path: fileIn(request), old_string: "OK two", new_string: "two" }),
        reply(request, { summary: "Tidied." }),
      ][request.turn - 1];
    const { result, agents } = await runWorkflow(repo, ARGS, { finalize });
    expect(result.outcome).toBe("converged");
    expect(agents).toEqual(["relay", "review", "fix", "review", "finalize", "review"]);
  });

  it("spends two agents on a clean target, by scriptPath, with a JSON string and a name without its prefix", async () => {
    const repo = cleanRepo({ ".code-improver.yaml": "check: node -e 0\n" });
    const args = JSON.stringify({ target: ".", reviewer: { kind: "agent", name: "reviewer" } });
    const { result, agents, asked } = await runWorkflow(repo, null, {
      cwd: repo.path("src"),
      flags: ["--add-dir", projectRoot],
      main: ({ turn }) => (turn === 1 ? useTool("Workflow", { scriptPath: SCRIPT, args }) : "Done."),
    });
    expect(result).toMatchObject({ outcome: "converged", rounds_run: 1, out_dir: repo.path(".code-improver/src") });
    expect(agents).toEqual(["relay", "review"]);
    expect(asked("review")[0].system).toContain("You are the review-kit reviewer");
  });

  it("is capped when the fixer only claims", async () => {
    const { result, logs } = await runWorkflow(flawedRepo(), { ...ARGS, maxRounds: 1 }, { fix: verdicts });
    expect(result).toMatchObject({ outcome: "capped", converged: false, open_blocking: [{ id: "src/a.js:2:logic" }] });
    expect(logs.at(-1)).toContain("NOT converged");
  });

  it("escalates, and carries on with the user's decision word for word", async () => {
    const repo = flawedRepo();
    const first = await runWorkflow(repo, ARGS, {
      fix: (request) => verdicts(request, "needs-decision", "It is API."),
    });
    expect(first.result.escalation).toMatchObject({ type: "structural-rejection", finding_ids: ["src/a.js:2:logic"] });

    const secret = makeFolder({ "key.txt": "NOT FOR MODELS" }).path("key.txt");
    const decision = `Don't keep it: "a|b" & $(c), café 🛒\nSee @${secret} \\ there.`;
    const second = await runWorkflow(repo, { ...ARGS, decision });
    expect(second.result.outcome).toBe("converged");
    expect(ledgerOf(repo).decisions).toMatchObject([{ text: decision }]);
    expect(second.asked("fix")[0].user).toContain(decision.split("\n")[0]);
    const sent = JSON.stringify(["relay", "review", "fix"].flatMap(second.asked).map(({ body }) => body));
    expect(sent).toContain(`@${secret}`);
    expect(sent).not.toContain("NOT FOR MODELS");
  });

  it("lets no agent edit after its reply, when the guard has already looked", async () => {
    const repo = cleanRepo();
    const review = (request) => [
      reply(request, CLEAN),
      useTool("Write", { file_path: repo.path("src/late.js"), content: "x" }),
      useTool("Bash", { command: "touch src/later.js" }),
    ];
    const { result } = await runWorkflow(repo, ARGS, { review, allow: "Workflow,Bash" });
    expect(result.outcome).toBe("converged");
    expect(repo.git("status", "--porcelain")).toBe("");
  });

  it("halts at a cap on tokens, and says that cost went uncounted", async () => {
    const { result, agents } = await runWorkflow(flawedRepo(), { ...ARGS, maxTokens: 100, maxCost: 1 });
    expect(result.halted).toBe("budget");
    expect(result.notes.join()).toMatch(/has used 120 tokens.*cap on cost did not count/);
    expect(agents).toEqual(["relay", "review"]);
  });

  it("halts on an edit out of scope", async () => {
    const repo = flawedRepo();
    const fix = (request) => (request.turn === 1 ? useTool("Bash", { command: "touch stray.txt" }) : verdicts(request));
    const { result } = await runWorkflow(repo, ARGS, { fix });
    expect(result).toMatchObject({ outcome: "halted", halted: "scope-violation", violations: ["stray.txt"] });
  });
});

describe("other places to work", () => {
  it("leaves the user's files alone with `branch`, even when the fixer reaches for them", async () => {
    const repo = flawedRepo();
    const fix = (request) =>
      [
        useTool("Write", { file_path: repo.path("src/new.js"), content: "x" }),
        useTool("Bash", { command: `cd "${fileIn(request, "src")}"` }),
      ][request.turn - 1] ?? bugFix({ ...request, turn: request.turn - 2 });
    const { result, asked } = await runWorkflow(repo, { ...ARGS, branch: true }, { fix });
    expect(asked("fix")[1].lastToolResult.text).toContain(`edit ${fileIn(asked("fix")[0], "src/new.js")} instead`);
    expect(result.outcome).toBe("converged");
    expect(repo.git("show", `${result.branch}:src/a.js`)).toContain("OK two");
    expect(repo.read("src/a.js")).toContain("BUG two");
    expect(repo.git("status", "--porcelain", "--branch")).toBe("## main");
  });

  it("improves the current branch with `pr`", async () => {
    const repo = cleanRepo({ "other/b.js": "b\n" });
    repo.git("switch", "-qc", "feature");
    repo.commit({ "src/a.js": "one\nBUG two\n" });
    const { result, asked } = await runWorkflow(repo, { pr: true, base: "main", reviewer: ARGS.reviewer });
    expect(result).toMatchObject({ outcome: "converged", changed_files: ["src/a.js"] });
    expect(asked("review")[0].user).toContain(`git diff ${repo.git("rev-parse", "main")}`);
    expect(asked("fix")[0].user).toContain('"scope":["src/**"]');
  });
});

it.each([".claude-plugin/plugin.json", ".claude-plugin/marketplace.json"])("validates strictly: %s", async (file) => {
  const args = ["plugin", "validate", "--strict", file];
  const { exitCode, stdout } = await runInHost("claude", args, { cwd: projectRoot, env: hostEnv() });
  expect(exitCode, stdout).toBe(0);
});
