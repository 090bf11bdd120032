import { rmSync } from "node:fs";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { resultOf } from "../request/review-support.ts";
import { ledgerOf } from "../support/cli.ts";
import { makeRepo, projectRoot } from "../support/repo.ts";

const SOUND = "export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n";
const TOPIC = "let total() take a percentage discount";
// A model may rightly find fault with its own plan, so these tests ask for a whole run and not for a clean one.
const FINISHED = ["converged", "capped", "escalation"];

function cart() {
  const repo = makeRepo({ "cart.js": SOUND }, "code-improver-live-");
  onTestFinished(() => rmSync(repo.root, { recursive: true, force: true }));
  return repo;
}

test("a live review finds a planted bug", async () => {
  const repo = cart();
  repo.write({ "cart.js": SOUND.replace("sum + price", "sum - price") });
  const result = await resultOf(repo, ["review"]);
  expect(result).toMatchObject({ outcome: "capped", violations: [] });
  expect(result.open_blocking[0].id).toMatch(/^cart\.js:1:/);
});

test("a live plan is drafted and reviewed headless", async () => {
  const result = await resultOf(cart(), ["plan", TOPIC, "--rounds", "1"]);
  expect(FINISHED, result.notes.join("\n")).toContain(result.outcome);
  expect(result.changed_files).toEqual(["PLAN.md"]);
});

test("a live conversation follows the Stop hook through a plan", async () => {
  const repo = cart();
  await execa("claude", ["-p", "--plugin-dir", projectRoot, "--permission-mode", "acceptEdits"], {
    cwd: repo.root,
    input: `/code-improver:plan --skip-interview --rounds 1 ${TOPIC}`,
  });
  const { run, result } = ledgerOf(repo, "plan");
  expect(FINISHED, result?.notes.join("\n")).toContain(result?.outcome);
  expect(run).toMatchObject({ awaiting_summary: false, settings: { topic: TOPIC } });
});
