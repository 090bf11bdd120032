import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { hostEnv, inTurn, runClaude, runInHost, startAnthropic, startOpenAi, useTool } from "../hosts/support/index.ts";
import { listedIn, obedientModel } from "../request/obedient-model.ts";
import { cliPath, ledgerOf } from "../support/cli.ts";
import { makeRepo, projectRoot } from "../support/repo.ts";

const WITH_PLUGIN = ["--plugin-dir", projectRoot];
const FLAWS = ["wrong order", "open door", "no rollback"];
const DRAFT = `# Coupons\n${FLAWS.map((flaw, index) => `## Part ${index + 1}\n${flaw}\n`).join("")}`;
const finding = (file, line, title) => ({ file, line, class: title, severity: "major", title, evidence: "Seen." });
const isReviewer = (request) => "StructuredOutput" in request.tools;

async function served(start, script) {
  const server = await start(script);
  onTestFinished(server.close);
  return server;
}

test("Claude Code walks a three-round plan that Codex reviews, then a review, then starts another", async () => {
  const repo = makeRepo({ "cart.js": "sum\n" }, "café shop-");
  const file_path = repo.path("PLAN.md");
  const phases = [];
  const stateOf = (mode) => parse(repo.read(`.code-improver/${mode}/state.yaml`));
  let mode = "plan";
  const model = obedientModel({
    write: ([flaw]) => [
      flaw
        ? useTool("Edit", { file_path, old_string: flaw.title, new_string: "sound" })
        : useTool("Write", { file_path, content: DRAFT }),
    ],
    answer: (command) =>
      command.replace("converse plan", "$& --interviewed").replace(/\nEND_OF_ARGUMENTS$/, "\n\nScope: the cart$&"),
    onStep: () => phases.push(stateOf(mode).phase),
  });
  const review = { findings: [finding("cart.js", 1, "It subtracts")], rulings: [] };
  const anthropic = await served(startAnthropic, (request) =>
    isReviewer(request) ? useTool("StructuredOutput", review) : model.script(request),
  );
  const openai = await served(startOpenAi, ({ user }) => {
    const index = openai.requests.length - 1;
    return JSON.stringify({
      findings: FLAWS[index] ? [finding("PLAN.md", 3 + 2 * index, FLAWS[index])] : [],
      rulings: listedIn(user, "Pending findings").map(({ id }) => ({ id, ruling: "resolved", reason: "Read it." })),
    });
  });
  const session = randomUUID();
  const env = hostEnv({ anthropic, openai });
  // Only the plan itself is allowed here; the rest is for the skills' own allowed-tools.
  const say = (prompt, how) =>
    runClaude(prompt, {
      cwd: repo.root,
      env,
      timeoutMs: 300_000,
      args: [...WITH_PLUGIN, how, session, "--allowedTools", "Edit(PLAN.md)"],
    });
  const topic = "don't drop a|b & $(touch hit) `x`\n  second line";

  const planned = await say(`/code-improver:plan ${topic} --rounds 3`, "--session-id");

  expect(planned.result.result).toBe("Summary. Converged after 4 reviews and 3 fix rounds.");
  expect(model.steps.splice(0)).toEqual([
    "draft the plan",
    ...[1, 2, 3].flatMap((round) => [`review round ${round}`, `revise the plan after round ${round}`]),
    "the closing review",
    "summarize the plan",
  ]);
  expect([...new Set(phases.splice(0))]).toEqual(["drafting", "reviewing", "summarizing"]);
  expect(stateOf("plan")).toMatchObject({ phase: "done", topic: `${topic}\n\nScope: the cart`, interview_used: true });
  expect(ledgerOf(repo, "plan").rounds.flatMap(({ reviewers }) => reviewers)).toEqual([
    "codex as engineer",
    "codex as integrity",
    "codex as operations",
    "codex",
  ]);
  expect(openai.requests[0].user).toContain(
    repo.read(".code-improver/plan/runners/round-1-engineer-2.prompt.md").trim(),
  );
  expect(repo.git("status", "--porcelain")).toBe("?? PLAN.md");

  mode = "review";
  repo.write({ "cart.js": "difference\n" });
  const reviewed = await say("/code-improver:review --reviewer claude", "--resume");

  expect(reviewed.result.result).toBe("Summary. Reviewed: 1 blocker.");
  expect(model.steps.splice(0)).toEqual(["review round 1", "summarize the review"]);
  expect([...phases, stateOf("review").phase]).toEqual(["reviewing", "summarizing", "done"]);
  const reviews = anthropic.requests.filter(isReviewer);
  expect(reviews.map(({ user }) => user.includes("+difference"))).toEqual([true, true, true]);

  mode = "plan";
  const again = await say("/code-improver:plan --from-draft --rounds 1 --reviewer codex refunds", "--resume");

  expect(again.result.result).toBe("Summary. Converged after 1 review and 0 fix rounds.");
  expect(stateOf("plan")).toMatchObject({ topic: "refunds", from_draft: true, interview_used: false });
}, 600_000);

test("a conversation that stops obeying is let go after three continuations, and cannot approve a command", async () => {
  const repo = makeRepo();
  const anthropic = await served(
    startAnthropic,
    inTurn(
      useTool("Bash", { command: `node "${cliPath}" converse plan --skip-interview <<'END'\ncoupons\nEND` }),
      useTool("Bash", { command: `node "${cliPath}" allow 'touch hit'` }),
      useTool("Bash", { command: `node "${cliPath}" done` }),
      "The plan is perfect.",
    ),
  );
  const env = hostEnv({ anthropic, codex: false });

  const { result } = await runClaude("/code-improver:plan coupons", { cwd: repo.root, env, args: WITH_PLUGIN });

  const [started, ...denied] = anthropic.requests.at(-1).toolResults;
  expect(started.text).toContain("The reviewer is a fresh claude, since Codex is not installed.");
  expect([denied.length, result.permission_denials.length]).toEqual([2, 2]);
  expect(anthropic.requests.filter(({ lastUser }) => lastUser.includes("draft the plan"))).toHaveLength(3);
  expect(ledgerOf(repo, "plan").result).toMatchObject({ converged: false, halted: "abandoned" });
});

test("in Codex, the skills lead to the headless commands, and Codex can be both author and reviewer", async () => {
  const repo = makeRepo();
  const openai = await served(startOpenAi, ({ user, turn, outputSchema }) => {
    if (!outputSchema) return "Read the skill.";
    if (user.includes("Review the plan")) return JSON.stringify({ findings: [], rulings: [] });
    return turn === 1 ? useTool("exec_command", { cmd: "echo '# Coupons' > PLAN.md" }) : '{"verdicts": []}';
  });
  const host = { cwd: repo.root, env: hostEnv({ openai, claude: false }) };
  for (const name of ["plan", "review"])
    repo.commit({ [`.agents/skills/${name}/SKILL.md`]: readFileSync(`${projectRoot}/skills/${name}/SKILL.md`) });

  await runInHost("codex", ["exec", "-"], { ...host, input: "$plan and $review" });
  const lines = openai.requests[0].user.match(/^node '<the folder of this file>.*/gm);
  expect(lines.map((line) => line.split("' ")[1].split(" ")[0]).sort()).toEqual(["plan", "review"]);

  const line = lines.find((text) => text.includes("<topic>"));
  const filled = line.replace("<the folder of this file>", `${projectRoot}/skills/plan`).replace("<topic>", "coupons");
  const { exitCode, stdout } = await runInHost("sh", ["-c", filled], host);
  expect([exitCode, repo.read("PLAN.md")]).toEqual([0, "# Coupons\n"]);
  expect(stdout).toContain("The reviewer is codex");
});
