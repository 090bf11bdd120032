import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bugFixer, cli, scripted } from "../support/cli.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";
import { diffReviewer, resultOf } from "./review-support.ts";

function onBranch(files) {
  const repo = makeRepo({ "src/a.js": "one\n" });
  repo.git("branch", "-m", "develop");
  repo.git("switch", "-q", "-c", "topic");
  repo.commit(files, "Add coupons");
  return repo;
}

const review = (repo, reviewer, ...args) => resultOf(repo, ["review", "--reviewer", reviewer.spec, ...args]);
const usersOwn = (repo) => [
  readFileSync(repo.path(".git/index")),
  repo.git("rev-parse", "HEAD"),
  repo.read("src/a.js"),
];

test("three personas read the branch and its uncommitted work, and the report merges them by severity", async () => {
  const repo = onBranch({ "src/a.js": "one\nBUG small\n", "yarn.lock": "BUG in a lock\n" });
  repo.write({ "src/new.js": "fine\nBUG <b>large</b>\n", ".env": "SECRET=1\n" });
  const reviewer = diffReviewer();
  const before = usersOwn(repo);

  const { stdout, exitCode } = await cli(repo.path("src"), ["review", "--reviewer", reviewer.spec]);

  expect(exitCode).toBe(1);
  expect(stdout).toMatch(
    /^Reviewed: 1 blocker\.\n\nmajor: src\/new\.js:2: BUG <b>large<\/b>\n {4}Seen\.\n {4}Suggestion: Mend it\.\n.*as author.*as reviewer.*as security\.\n\nminor: src\/a\.js:2/,
  );
  const report = repo.read(".code-improver/review/report.md");
  expect(report).toMatch(/topic against develop.*## major: BUG \\<b.*src\/new\.js:2.*Seen\..*Mend it.*## minor/s);
  for (const text of [stdout, report, ...reviewer.requests().map(({ prompt }) => prompt)]) {
    expect(text).toMatch(/Left out as lock files: yarn\.lock.*Left out as protected: \.env/s);
    expect(text).not.toMatch(/SECRET|in a lock/);
  }
  expect(reviewer.requests().map(({ prompt }) => prompt.includes("- Add coupons"))).toEqual([true, true, true]);
  expect(usersOwn(repo)).toEqual(before);
});

test("each review stands alone, whatever the last one found", async () => {
  const repo = onBranch({ "src/a.js": "BUG\n" });
  expect(await review(repo, diffReviewer())).toMatchObject({ exitCode: 1, capped: true });
  repo.write({ "src/a.js": "mended\n" });
  expect(await review(repo, diffReviewer())).toMatchObject({ exitCode: 0, open_blocking: [] });
  expect(repo.read(".code-improver/review/report.md")).not.toContain("BUG");
});

test("in a linked worktree, that worktree's work is read and the reviewers run there", async () => {
  const repo = onBranch({ "src/a.js": "BUG elsewhere\n" });
  const linked = makeFolder();
  repo.git("worktree", "add", "-q", "-b", "other", linked.root, "develop");
  linked.write({ "src/a.js": "BUG here\n" });
  const reader = scripted(({ read }) => ({
    findings: [
      { file: "src/a.js", line: 1, class: "docs", severity: "major", title: read("src/a.js"), evidence: "Read." },
    ],
  }));
  expect((await review(linked, reader)).open_blocking).toMatchObject([{ title: "BUG here" }]);
  expect(reader.requests()[0].prompt).toContain("-one\n+BUG here");
});

test("a change too large for one call is read in parts, with a finding at its true line", async () => {
  const lines = Array.from({ length: 1500 }, (_, index) => (index === 1399 ? "BUG deep" : "x".repeat(70)));
  const reviewer = diffReviewer();
  const result = await review(onBranch({ "big.js": lines.join("\n"), "huge.js": "y\n".repeat(450_000) }), reviewer);
  expect(result.open_blocking).toMatchObject([{ id: "big.js:1400:logic" }]);
  expect(result.notes).toContain("NOT READ, for the size of the change: huge.js.");
  expect(reviewer.requests()).toHaveLength(6);
});

test("a review that had no room for a file is not clean, unless the change only deletes that file", async () => {
  const repo = onBranch({ "small.js": "fine\n", "huge.js": "BUG\n".repeat(300_000) });
  expect(await review(repo, diffReviewer())).toMatchObject({ exitCode: 4, converged: false, halted: "budget" });
  expect(repo.read(".code-improver/review/report.md")).toMatch(/incomplete.*NOT READ.*huge\.js.*Split the change/s);

  repo.git("rm", "-q", "huge.js");
  repo.write({ "small.js": "finer\n" });
  const deletion = await review(repo, diffReviewer(), "--base", "topic");
  expect(deletion).toMatchObject({ exitCode: 0, notes: ["Deleted, and too large to show: huge.js."] });
});

test("a reviewer that could not read the code gives no clean report", async () => {
  const repo = onBranch({ "src/a.js": "two\n" });
  const unable = scripted(() => ({ findings: [], unable: "No access." }));
  expect(await review(repo, unable)).toMatchObject({ exitCode: 4, halted: "reviewer-failed" });
  expect(repo.read(".code-improver/review/report.md")).toContain("The review is incomplete");
});

test.each([
  [{}, [], "Nothing to review: there is no change"],
  [{ "go.sum": "x\n" }, [], "Left out as lock files: go.sum"],
  [{ "b.js": "b\n" }, ["--base", "topic"], "Nothing to review"],
  [{ "b.js": "b\n" }, ["--base", "nowhere"], "does not exist"],
  [{ "b.js": "b\n" }, ["develop"], "--base"],
  [{ "b.js": "b\n" }, ["7", "--base", "develop"], "a base of its own"],
  [{ "b.js": "b\n" }, ["--check", "true"], "Add --apply"],
])("with %j, review %j is refused and not clean", async (files, args, cause) => {
  const reviewer = diffReviewer();
  const result = await review(onBranch(files), reviewer, ...args);
  expect(result).toMatchObject({ exitCode: 2, converged: false, notes: [expect.stringContaining(cause)] });
  expect(reviewer.requests()).toEqual([]);
});

test("a reviewer's command counts only as committed at the base", async () => {
  const reviewer = diffReviewer();
  const repo = onBranch({ "b.js": "b\n", ".code-improver.yaml": `reviewer: ${JSON.stringify(reviewer.spec)}\n` });
  expect(await resultOf(repo, ["review"])).toMatchObject({ exitCode: 2, notes: [expect.stringContaining("allow")] });
  expect(reviewer.requests()).toEqual([]);
});

test("--apply fixes the review's blockers on a branch, uncommitted work included", async () => {
  const repo = onBranch({ "src/a.js": "one\nBUG first\n" });
  repo.write({ "lib/new.js": "BUG second\n" });
  const before = usersOwn(repo);

  const result = await review(repo, diffReviewer(), "--apply", "--fixer", bugFixer().spec, "--check", "true");

  expect(result).toMatchObject({ exitCode: 0, fix_rounds: 1, changed_files: ["lib/new.js", "src/a.js"] });
  expect(repo.git("show", `${result.branch}:lib/new.js`, `${result.branch}:src/a.js`)).toBe("OK second\none\nOK first");
  expect([...usersOwn(repo), repo.read("lib/new.js")]).toEqual([...before, "BUG second\n"]);
});

test("--apply serves new files on the base branch, and does nothing after a clean review", async () => {
  const repo = makeRepo({ "src/a.js": "one\n" });
  const apply = () => review(repo, diffReviewer(), "--apply", "--fixer", bugFixer().spec);
  repo.write({ "src/new.js": "fine\n" });
  expect(await apply()).toMatchObject({ exitCode: 0, branch: null });
  expect(repo.git("branch", "--format=%(refname:short)")).toBe("main");
  repo.write({ "src/new.js": "BUG\n" });
  expect(await apply()).toMatchObject({ exitCode: 0, changed_files: ["src/new.js"] });
});

test("source saved as UTF-16 is read, not passed over as binary", async () => {
  const repo = onBranch({ "setup.ps1": Buffer.from("\uFEFFWrite-Host hello\r\nBUG in a wide file\r\n", "utf16le") });
  const reviewer = diffReviewer();
  await review(repo, reviewer);
  expect(reviewer.requests()[0].prompt).toContain("+BUG in a wide file");
});
