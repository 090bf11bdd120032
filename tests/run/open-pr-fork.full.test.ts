import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { bugFixer, bugReviewer, run } from "../support/cli.ts";
import { startGitHub } from "../support/github.ts";
import { makeRepo } from "../support/repo.ts";

async function forked() {
  const repo = makeRepo({ "src/a.js": "a BUG\n" });
  const github = await startGitHub(repo);
  const fork = github.fork("me");
  const env = { ...github.env, GH_REPO: "" };
  const openPr = () =>
    run(repo, ["--branch", "--open-pr", "--reviewer", bugReviewer().spec, "--fixer", bugFixer().spec], { env });
  return { repo, github, fork, env, openPr };
}

const branchesOf = (remote) => remote.git("branch", "--format=%(refname:short)").split("\n");

describe("--open-pr from a fork, with the real gh", () => {
  it("pushes to the fork, and asks the parent for the branch that is tracked", async () => {
    const { repo, github, fork, openPr } = await forked();
    repo.git("config", "remote.pushDefault", "origin");
    repo.git("switch", "-qc", "their-main", "--track", "upstream/main");
    const { branch, pull_request } = await openPr();
    expect([branchesOf(github.origin), branchesOf(fork)]).toEqual([["main"], [branch, "main"]]);
    expect(pull_request).toMatch(/\/pull\/101$/);
    expect(github.created).toMatchObject([{ baseRefName: "main", headRefName: `me:${branch}` }]);
    expect(github.requests[0].variables).toMatchObject({ owner: "acme" });
  });

  it.each(["the push", "gh"])("prints the command that finishes the job when %s fails", async (failing) => {
    const { repo, github, fork, env, openPr } = await forked();
    if (failing === "gh") github.refuse("PullRequestCreate", "Not now.");
    else fork.git("config", "receive.maxInputSize", "1");
    const { branch, notes } = await openPr();
    expect(github.created).toEqual([]);

    github.refuse("PullRequestCreate", null);
    fork.git("config", "receive.maxInputSize", "0");
    const [, remedy] = /(?:Open it with|Nothing is lost): (.*)/.exec(notes.join("\n"));
    await execa("sh", ["-c", remedy], { cwd: repo.root, env });
    expect(branchesOf(fork)).toContain(branch);
    expect(github.created).toMatchObject([
      { draft: true, baseRefName: "main", headRefName: `me:${branch}`, body: expect.stringContaining("Converged") },
    ]);
  });
});
