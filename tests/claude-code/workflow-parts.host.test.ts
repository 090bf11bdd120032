import { expect, it } from "vitest";
import { bugReview, CLEAN, flawedRepo, reply, runWorkflow } from "./workflow-support.ts";

it("reviews a large target in parts with one agent for the bookkeeping, and says its plan first", async () => {
  const filler = `${"x".repeat(99)}\n`.repeat(9);
  const repo = flawedRepo(Object.fromEntries(["b", "c", "d", "e"].map((name) => [`src/${name}.js`, filler])));
  const review = (request) =>
    reply(request, /Your files\s+```jsonl\s+"src\/a\.js"/.test(request.user) ? bugReview(request) : CLEAN);
  const args = { target: "src", reviewer: "claude", part_size: 1000, jobs: 2 };
  const { result, agents, logs, events } = await runWorkflow(repo, args, { review });

  expect(result).toMatchObject({ converged: true, fix_rounds: 1, unread_files: [] });
  expect(repo.read("src/a.js")).toBe("one\nOK two\nthree\n");
  expect(agents).toEqual(["relay", ...Array(5).fill("review"), "fix", "review", "finalize"]);
  const labels = events.flatMap(({ workflow_progress = [] }) => workflow_progress.flatMap(({ label }) => label ?? []));
  expect(labels).toEqual(
    expect.arrayContaining([1, 2, 3, 4].map((part) => `Round 1: reviewing (claude on part ${part})`)),
  );
  expect(labels).toContain("Round 2: reviewing (claude on part 1), 1 to rule on");
  expect(logs[0]).toBe("Review plan: 5 files in 4 parts. The first review reads them all in 5 calls, 2 at a time.");
});
