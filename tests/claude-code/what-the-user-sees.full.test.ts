import { expect, test } from "vitest";
import { REVIEW } from "../hosts/support/agent-call.ts";
import { useTool } from "../hosts/support/index.ts";
import { obedientModel } from "../request/obedient-model.ts";
import { bugReviewer, ledgerOf } from "../support/cli.ts";
import { makeRepo } from "../support/repo.ts";
import { approve, command, conversation, inSteps, openSession } from "./terminal-support.ts";
import { cleanRepo, launch, runWorkflow, taskIdIn, verdicts } from "./workflow-support.ts";

const SKILL = ".claude/skills/x/SKILL.md";
const skillArgs = () => ({ target: ".claude/skills/x", reviewer: bugReviewer(SKILL).spec });

test("a project's own skill is fixed in place, at the host's own prompt for the edit", async () => {
  const repo = makeRepo({ [SKILL]: "BUG step\n" });
  const [args, file_path] = [skillArgs(), repo.path(SKILL)];
  const session = await openSession(repo, {
    main: conversation(approve(args), launch(args), "Started."),
    fix: inSteps(
      useTool("Read", { file_path }),
      useTool("Edit", { file_path, old_string: "BUG", new_string: "OK" }),
      (request) => verdicts(request),
    ),
  });

  await session.say("Improve the skill.");
  expect(await session.sayYes()).toContain("will still ask you before each edit");
  await session.until(/make this edit to SKILL\.md/);
  expect(repo.read(SKILL)).toBe("BUG step\n");
  await session.choose(/make this edit to SKILL\.md/);

  await session.until(/The outcome is converged/);
  expect(repo.read(SKILL)).toBe("OK step\n");
});

test("a review shows one line for each step, and none of the model's instructions", async () => {
  const repo = makeRepo({ "sum.js": "sum\n" });
  repo.write({ "sum.js": "difference\n" });
  const model = obedientModel();
  const session = await openSession(repo, {
    main: (request) =>
      "StructuredOutput" in request.tools ? useTool("StructuredOutput", REVIEW) : model.script(request),
  });

  await session.say("/code-improver:review --reviewer claude");

  const screen = await session.until(/Reviewed: 1 blocker\. Record/);
  expect(screen).toContain("code-improver: summarize the review. Read and follow");
  expect(screen).not.toMatch(/Tell the user|Change no file|Do not review/);
});

test("cancelling a workflow says that it is cancelled, though TaskStop has already ended its run", async () => {
  const repo = cleanRepo();
  let reviewing = () => {};
  const isReviewing = new Promise((resolve) => {
    reviewing = resolve;
  });
  const { told } = await runWorkflow(repo, null, {
    allow: "Workflow,TaskStop,Bash",
    main: inSteps(
      launch({ target: "src", reviewer: "claude" }),
      (request) => isReviewing.then(() => useTool("TaskStop", { task_id: taskIdIn(request) })),
      command("cancel"),
      "Done.",
    ),
    review: () => new Promise(() => reviewing()),
  });

  expect(told("Bash")[0].text).toContain(`Cancelled ${ledgerOf(repo).run.id}`);
});
