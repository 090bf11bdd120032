import { execa } from "execa";
import { expect, test } from "vitest";
import { startGitHub } from "../support/github.ts";
import { makeRepo } from "../support/repo.ts";

test("the real gh views and creates pull requests on the mock", async () => {
  const repo = makeRepo({ "a.txt": "a\n" });
  const github = await startGitHub(repo);
  const gh = (...args) => execa("gh", args, { cwd: repo.root, env: github.env, reject: false, input: "" });
  const { headRefOid } = github.addPullRequest({ "b.txt": "b\n" }, { title: "Add b" });
  const create = ["pr", "create", "--draft", "--head=topic", "--base=main", "--title=T", "--body=B"];

  const viewed = await gh("pr", "view", "1", "--json", "title,files,headRefOid,baseRefOid");
  const opened = await gh(...create);
  github.refuse("PullRequestCreate", "Drafts are not supported.");

  expect(JSON.parse(viewed.stdout)).toMatchObject({ title: "Add b", headRefOid, files: [{ path: "b.txt" }] });
  expect(opened).toMatchObject({ stdout: "https://github.com/acme/shop/pull/101", stderr: "" });
  expect(github.created).toMatchObject([{ draft: true, headRefName: "topic", baseRefName: "main", body: "B" }]);
  expect((await gh(...create)).stderr).toContain("Drafts are not supported.");
});
