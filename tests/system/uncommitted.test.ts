import { expect, test } from "vitest";
import { uncommittedPaths } from "../../lib/system/git/uncommitted.ts";
import { makeRepo } from "../support/repo.ts";

test("uncommitted paths are listed once each, whatever their names and the user's settings", async () => {
  const repo = makeRepo({ "old.js": "a\n", " é\n.js": "b\n", "dropped.js": "c\n", ".gitignore": "*.log\n" });
  repo.git("config", "status.showUntrackedFiles", "no");
  repo.git("mv", "old.js", "new.js");
  repo.git("rm", "-q", "--cached", "dropped.js");
  repo.git("init", "-q", "nested");
  repo.write({ " é\n.js": "changed\n", "fresh/deep/x.js": "", "x.log": "" });

  const tracked = [" é\n.js", "dropped.js", "new.js", "old.js"];
  expect(await uncommittedPaths(repo.root, { untracked: false })).toEqual(tracked);
  expect(await uncommittedPaths(repo.root)).toEqual([...tracked, "fresh/deep/x.js", "nested/"]);
});
