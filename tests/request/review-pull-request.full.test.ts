import { chmodSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { bugFixer, cli, scripted } from "../support/cli.ts";
import { startGitHub } from "../support/github.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";
import { diffReviewer, resultOf, slowReviewer, until } from "./review-support.ts";

async function shop(files = {}) {
  const repo = makeRepo({ "src/a.js": "one\n", ...files });
  const github = await startGitHub(repo);
  const review = (...args) => resultOf(repo, ["review", ...args], { env: github.env });
  const worktrees = () => [
    ...repo.git("worktree", "list").split("\n").slice(1),
    ...(repo.exists(".code-improver/worktrees") ? readdirSync(repo.path(".code-improver/worktrees")) : []),
  ];
  return { repo, github, review, worktrees };
}

test("a pull request is read in a worktree that goes afterwards, and nothing of the user's moves", async () => {
  const { repo, github, review, worktrees } = await shop();
  repo.commit({ "later.js": "BUG on main\n" });
  repo.git("push", "-q", github.origin.root, "main");
  repo.git("reset", "-q", "--hard", "HEAD~1");
  const pull = github.addPullRequest({ "src/a.js": "one\nBUG\n" }, { title: "Coupons `$(x)`", body: "Why it is so." });
  repo.write({ "src/a.js": "BUG of my own\n" });
  const usersOwn = () => [repo.git("for-each-ref"), readdirSync(repo.path(".git")).includes("FETCH_HEAD")];
  const before = [usersOwn(), readFileSync(repo.path(".git/index"))];
  const reviewer = diffReviewer();

  const result = await review(`${pull.url}/files`, "--reviewer", reviewer.spec);

  expect(result).toMatchObject({ exitCode: 1, open_blocking: [{ id: "src/a.js:2:logic", title: "BUG" }] });
  expect(reviewer.requests()[0].prompt).toMatch(/#1: Coupons `\$\(x\)`.*Why it is so.*Changed files: src\/a\.js\n/s);
  expect([usersOwn(), readFileSync(repo.path(".git/index"))]).toEqual(before);
  expect([worktrees(), repo.read("src/a.js")]).toEqual([[], "BUG of my own\n"]);
});

test("none of its hooks, filters, attributes, config or links has any effect", async () => {
  const { repo, github, review } = await shop();
  const outside = makeFolder({ secret: "SECRET\n" });
  const script = `#!/bin/sh\ntouch ${outside.path("ran")}\ncat\n`;
  repo.git("config", "core.hooksPath", "hooks");
  repo.git("config", "filter.tidy.smudge", "./tidy.sh");
  repo.git("config", "filter.tidy.required", "true");
  repo.write({ ".git/info/attributes": "*.txt filter=tidy\n" });
  github.addPullRequest((fork) => {
    fork.write({
      ".gitattributes": "*.js filter=tidy -diff linguist-generated eol=crlf\n",
      ".code-improver.yaml": "block_at: critical\nprotect: '**'\n",
      "hooks/post-checkout": script,
      "tidy.sh": script,
      "note.txt": "a note\n",
      "src/a.js": "BUG\n",
    });
    for (const name of ["hooks/post-checkout", "tidy.sh"]) chmodSync(fork.path(name), 0o755);
    symlinkSync(outside.path("secret"), fork.path("link"));
    symlinkSync(outside.root, fork.path(".code-improver"));
  });
  const reader = scripted(({ read }) => {
    const evidence = JSON.stringify(["link", "src/a.js", "note.txt"].map(read));
    return { findings: [{ file: "link", line: 1, class: "docs", severity: "info", title: "Read", evidence }] };
  });

  const result = await review("1", "--reviewer", diffReviewer().spec, "--reviewer", reader.spec);

  expect(result.open_blocking).toMatchObject([{ id: "src/a.js:1:logic" }]);
  const report = repo.read(".code-improver/review/report.md");
  expect(report).toContain(JSON.stringify([outside.path("secret"), "BUG\n", "a note\n"]));
  expect(readdirSync(outside.root)).toEqual(["secret"]);
});

test("a command reviews a pull request only if it was typed for it and names none of its files", async () => {
  const reviewer = diffReviewer();
  const { github, review } = await shop({ ".code-improver.yaml": `reviewer: ${JSON.stringify(reviewer.spec)}\n` });
  github.addPullRequest({ "review.sh": "echo '{\"findings\":[]}'\n" });

  expect((await review("1")).notes[0]).toContain("could run the pull request's code");
  expect((await review("1", "--reviewer", "command:sh ./review.sh")).notes[0]).toContain("names review.sh");
  expect(reviewer.requests()).toEqual([]);
});

test("the worktree goes after a failure and a signal, and after a kill at the next start", async () => {
  const { repo, github, review, worktrees } = await shop();
  github.addPullRequest({ "b.js": "b\n" });
  expect(await review("1", "--reviewer", "command:exit 1")).toMatchObject({ halted: "reviewer-failed" });
  expect(worktrees()).toEqual([]);

  const interrupted = async (signal) => {
    const reviewer = slowReviewer();
    const running = cli(repo.root, ["review", "1", "--reviewer", reviewer.spec], { env: github.env });
    await until(() => reviewer.requests().length === 3);
    if (signal === "SIGTERM") {
      expect(await review("1", "--reviewer", diffReviewer().spec)).toMatchObject({ halted: "busy" });
      expect(worktrees()).toHaveLength(2);
    }
    running.kill(signal);
    return (await running).exitCode;
  };
  expect([await interrupted("SIGTERM"), worktrees()]).toEqual([143, []]);
  await interrupted("SIGKILL");
  expect(worktrees()).toHaveLength(2);
  expect(await review("1", "--reviewer", diffReviewer().spec)).toMatchObject({ converged: true });
  expect(worktrees()).toEqual([]);
});

test("--apply refuses a pull request until it is checked out, whose config still does not count", async () => {
  const { repo, github, review } = await shop();
  const pull = github.addPullRequest({ "src/a.js": "BUG\n", ".code-improver.yaml": "max_rounds: 2\n" });
  const reviewer = diffReviewer();
  const apply = () => review("1", "--apply", "--reviewer", reviewer.spec, "--fixer", bugFixer().spec);

  expect(await apply()).toMatchObject({ exitCode: 2, notes: [expect.stringContaining("gh pr checkout 1")] });
  expect(reviewer.requests()).toEqual([]);

  repo.git("switch", "-q", "-c", "theirs", pull.headRefOid);
  const { branch } = await apply();
  expect(repo.git("show", `${branch}:src/a.js`)).toBe("OK");

  repo.write({ ".code-improver.yaml": "block_at: critical\n" });
  expect(await review("1", "--reviewer", reviewer.spec)).toMatchObject({ capped: true });
});

test("a pull request whose base commit gh does not give is compared with its base branch", async () => {
  const { github, review } = await shop();
  github.addPullRequest({ "b.js": "BUG\n" }).baseRefOid = "";
  expect((await review("1", "--reviewer", diffReviewer().spec)).open_blocking).toHaveLength(1);
});

test("what gh or git cannot do is told with its remedy", async () => {
  const { repo, github } = await shop();
  github.addPullRequest({ "b.js": "b\n" });
  const refusal = async (name, env = {}) =>
    (await resultOf(repo, ["review", name], { env: { ...github.env, ...env } })).notes[0];
  const onlyGit = makeFolder();
  symlinkSync((await execa("which", ["git"])).stdout, onlyGit.path("git"));

  expect(await refusal("9")).toContain("Could not resolve to a PullRequest");
  expect(await refusal("1", { GH_TOKEN: "" })).toContain("gh auth login");
  expect(await refusal("1", { PATH: onlyGit.root })).toContain("not installed");
  github.origin.git("update-ref", "-d", "refs/pull/1/head");
  expect(await refusal("1")).toContain("`git fetch origin`");
});
