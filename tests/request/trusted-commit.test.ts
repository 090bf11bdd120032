import { expect, test } from "vitest";
import { loadOptions } from "../../lib/request/settings.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

const config = (text) => ({ ".code-improver.yaml": text });
const load = (repo, options = {}, source = "flags") => loadOptions(repo.root, { options, source }, "branch");

/** A branch that commits a check, and then names that commit as its base. */
function selfVouching(onMain = "check: ours\n", base = "HEAD~1") {
  const repo = makeRepo(config(onMain));
  repo.git("switch", "-q", "-c", "theirs");
  repo.commit(config("check: theirs\n"));
  repo.git("branch", "stacked");
  repo.git("tag", "v1");
  repo.commit(config(`check: theirs\nbase: ${base}\n`));
  return repo;
}

test.each(["HEAD~1", "HEAD", "stacked", "v1"])("the base %s earns trust only when it is typed", async (base) => {
  const repo = selfVouching(undefined, base);
  const refusal = /committed at main: "theirs".*type that base/;
  await expect(load(repo)).rejects.toThrow(refusal);
  await expect(load(repo, { base }, "arguments")).rejects.toThrow(refusal);
  expect((await load(repo, { base })).check).toEqual(["theirs"]);
  expect((await load(repo, { base, check: ["ours"] }, "arguments")).check).toEqual(["ours"]);
});

test("the default branch's config may name another branch to trust, but no commit of the branch under review", async () => {
  expect((await load(selfVouching("base: stacked\n"))).check).toEqual(["theirs"]);
  await expect(load(selfVouching("base: HEAD~1\n"))).rejects.toThrow('committed at main: "theirs"');
});

test("with no default branch, nothing committed is trusted", async () => {
  const repo = selfVouching();
  repo.git("branch", "-D", "main");
  await expect(load(repo)).rejects.toThrow('committed at a default branch: "theirs"');
});

test.each(["main", "origin/master"])("a branch checked out as %s is not taken for the default branch", async (name) => {
  const origin = makeRepo();
  origin.git("branch", "-M", "master");
  const clone = makeFolder();
  clone.git("clone", "-q", origin.root, ".");
  clone.git("remote", "set-head", "origin", "--delete");
  clone.git("switch", "-q", "-c", name);
  clone.commit(config("check: theirs\n"));
  await expect(load(clone)).rejects.toThrow('"theirs"');
});

test("a tag does not stand in for the base of the same name", async () => {
  const repo = selfVouching();
  repo.git("tag", "main", "stacked");
  await expect(load(repo)).rejects.toThrow('"theirs"');
  await expect(load(repo, { base: "main" })).rejects.toThrow('"theirs"');
});
