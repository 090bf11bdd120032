import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { bugReviewer, cli, ledgerOf, scripted } from "../support/cli.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";
import { resultOf } from "./review-support.ts";

const FLAWED = "# Coupons\n\n## Steps\nBUG no rollback\n";
const SOUND = "# Coupons\n\n## Steps\nAll is well.\n";

/** Drafts a plan with one flaw, and mends it or leaves it to the user. */
function author({ file = "PLAN.md", asks = false } = {}) {
  return scripted(
    ({ findings, decisions, write, edit, data }) => {
      if (findings.length === 0) return write(data.file, data.draft);
      const verdict = data.asks && decisions.length === 0 ? "needs-decision" : "fixed";
      if (verdict === "fixed") edit(data.file, "BUG", "OK");
      return { verdicts: findings.map(({ id }) => ({ id, verdict, reason: "So it is." })) };
    },
    { file, asks, draft: FLAWED },
  );
}

const agents = (reviewer = bugReviewer("PLAN.md"), fixer = author()) => [
  ...["--reviewer", reviewer.spec],
  ...["--fixer", fixer.spec],
];
const plan = (repo, ...args) => resultOf(repo, ["plan", ...args]);

test("a plan is drafted, read by three personas, revised, and is the only file that changes", async () => {
  const repo = makeRepo({ "src/a.js": "a\n", ".code-improver.yaml": "max_rounds: 9\nbranch: true\ncheck: exit 1\n" });
  const [reviewer, fixer] = [bugReviewer("PLAN.md"), author()];
  const topic = "don't drop a|b & $(touch hit)\n  second line";

  const result = await plan(repo, topic, ...agents(reviewer, fixer));

  expect(result).toMatchObject({ exitCode: 0, rounds_run: 3, fix_rounds: 1, changed_files: ["PLAN.md"] });
  expect(repo.git("status", "--porcelain")).toBe("?? PLAN.md");
  expect(repo.read("PLAN.md")).toContain("OK no rollback");
  expect(reviewer.requests().map(({ prompt }) => /^You (?:are|answer|will)[^.]*/m.exec(prompt)[0])).toEqual([
    "You are a senior engineer",
    "You answer for security and data integrity",
    "You will run this in production",
  ]);
  for (const { prompt } of [...fixer.requests(), ...reviewer.requests()]) expect(prompt).toContain(topic);
  expect(fixer.requests()[1].findings).toMatchObject([{ heading: "Steps" }]);
  expect(parse(repo.read(".code-improver/plan/state.yaml"))).toMatchObject({ topic, phase: "done", from_draft: false });
});

test("flags count wherever they stand, and the settings are echoed", async () => {
  const repo = makeRepo({ "PLAN.md": SOUND });
  const result = await plan(repo, "add", "--rounds", "1", "coupons", "--from-draft", ...agents());
  expect(result).toMatchObject({ converged: true, rounds_run: 1 });
  expect(result.stderr).toMatch(/plan "add coupons";.*at most 1 persona round/);
});

test("a plan that is there is replaced only when asked, and undo brings it back", async () => {
  const repo = makeRepo();
  repo.write({ "PLAN.md": "# My own\n" });

  const refused = await plan(repo, "coupons", ...agents());
  expect(refused).toMatchObject({ exitCode: 2, notes: [expect.stringContaining("--overwrite")] });
  expect([repo.read("PLAN.md"), repo.exists(".code-improver")]).toEqual(["# My own\n", false]);

  const replaced = await plan(repo, "coupons", "--overwrite", "--rounds=1", ...agents());
  expect(replaced).toMatchObject({ converged: true, rounds_run: 2 });
  await cli(repo.root, ["undo", "--yes"]);
  expect(repo.read("PLAN.md")).toBe("# My own\n");
});

test("a draft saved with CRLF, a byte-order mark and another letter case is taken, and gives the topic", async () => {
  const repo = makeRepo({ "Plan.md": `\uFEFF${FLAWED.replaceAll("\n", "\r\n")}` });
  const given = agents(bugReviewer("Plan.md"), author({ file: "Plan.md" }));
  expect(await plan(repo, "--from-draft", "--rounds=1", ...given)).toMatchObject({ converged: true, fix_rounds: 1 });
  const { run, findings } = ledgerOf(repo, "plan");
  expect([run.settings.topic, findings["Plan.md:4:logic"].heading]).toEqual(["Coupons", "Steps"]);
});

test("a decision carries the ledger on, and a new topic starts afresh", async () => {
  const repo = makeRepo();
  const given = ["--rounds=1", ...agents(undefined, author({ asks: true }))];

  const asked = await plan(repo, "coupons", ...given);
  const { series } = ledgerOf(repo, "plan");
  expect(asked).toMatchObject({ exitCode: 3, escalation: { message: expect.stringContaining("plan --from-draft") } });
  expect(await plan(repo, "--from-draft", ...given)).toMatchObject({ exitCode: 3, rounds_run: 0 });
  expect(await plan(repo, "refunds", "--decision", "Do it.", ...given)).toMatchObject({ exitCode: 2 });

  expect(await plan(repo, "--decision", "Do it.", ...given)).toMatchObject({ converged: true });
  expect(ledgerOf(repo, "plan")).toMatchObject({ series: { id: series.id }, run: { settings: { topic: "coupons" } } });

  const next = await plan(repo, "refunds", "--from-draft", ...given);
  expect(next.notes).toContainEqual(expect.stringContaining("Still in force from earlier runs: 1 decision"));
  expect(ledgerOf(repo, "plan").series.id).toBe(next.run_id);
});

test("an author that writes code is halted", async () => {
  const eager = scripted(({ write }) => void [write("PLAN.md", "# Plan\n"), write("src/a.js", "code\n")]);
  const result = await plan(makeRepo(), "coupons", ...agents(undefined, eager));
  expect(result).toMatchObject({ halted: "scope-violation", violations: ["src/a.js"], rounds_run: 0 });
});

test("a folder with no repository and no code gets its plan where --file says", async () => {
  const folder = makeFolder();
  const file = "docs/[the] plan.md";
  const given = agents(bugReviewer(file), author({ file }));
  const result = await plan(folder, "a shop", "--file", file, "--rounds=1", ...given);
  expect(result).toMatchObject({ converged: true, changed_files: [file] });
  expect(result.notes[0]).toContain("INITIALISED");
});

test.each([
  [[], "no topic"],
  [["x", "--rounds", "0"], "from 1 to 20"],
  [["x", "--rounds", "many"], "from 1 to 20"],
  [["x", "--from-draft"], "no draft in PLAN.md"],
  [["x", "--from-draft", "--overwrite"], "Give one of them"],
  [["x", "--file", "notes/plan.md"], "Git ignores notes/plan.md"],
  [["x", "--file", "../plan.md"], "not among the project's files"],
  [["x", "--file", ".git/config"], "not among the project's files"],
  [["x", "--file", "away/plan.md"], "not among the project's files"],
  [["x", "--file", "away"], "a folder or a link"],
  [["x", "--file", ".env.md"], "protected"],
])("plan %j is refused before anything starts", async (args, cause) => {
  const repo = makeRepo({ ".gitignore": "notes/\n" });
  symlinkSync(makeFolder().root, repo.path("away"));
  const { exitCode, stderr } = await cli(repo.root, ["plan", ...args, "--reviewer=command:true"]);
  expect([exitCode, repo.exists(".code-improver")]).toEqual([2, false]);
  expect(stderr).toContain(cause);
});
