import { expect, it } from "vitest";
import { useTool } from "../hosts/support/index.ts";
import { inSteps } from "./terminal-support.ts";
import { ARGS, bugFix, bugReview, flawedRepo, reply, runWorkflow } from "./workflow-support.ts";

it.each(["current", "older"])(
  "stops a wrong edit before it lands, with no approval, on the %s host",
  async (claude) => {
    const repo = flawedRepo();
    const write = (path) => useTool("Write", { file_path: repo.path(path), content: "x" });
    const wrong = ["stray.txt", "src/.env"].map(write);
    const review = inSteps(write("src/by-reviewer.js"), (request) => reply(request, bugReview(request)));
    const fix = (request) => wrong[request.turn - 1] ?? bugFix({ ...request, turn: request.turn - wrong.length });

    // Claude Code's general agent has every tool, and is nobody that the hook knows by its type.
    const args = { ...ARGS, reviewer: "agent:general-purpose", fixer: "agent:general-purpose" };
    const { result, asked } = await runWorkflow(repo, args, { review, fix, claude });

    expect(result).toMatchObject({ outcome: "converged", violations: [], changed_files: ["src/a.js"] });
    expect(asked("review")[1].lastToolResult.text).toContain("A reviewer may change nothing");
    const [outside, guarded] = asked("fix").at(-1).toolResults;
    expect(outside.text).toMatch(/stray.txt is outside the scope, which is src\/\*\*.*needs-decision/);
    expect(guarded.text).toContain("src/.env is protected");
    expect(repo.git("status", "--porcelain")).toMatch(/^ ?M src\/a.js$/);
  },
);
