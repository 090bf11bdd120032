import { symlinkSync } from "node:fs";
import { expect, it } from "vitest";
import { ignoredIn } from "../../lib/system/git/listings.ts";
import { makeRepo } from "../support/repo.ts";

it("finds an ignored file beside paths in a submodule and behind a link", async () => {
  const repo = makeRepo({ ".gitignore": "gen/\n", "src/a.js": "a\n" });
  repo.git("update-index", "--add", "--cacheinfo", `160000,${repo.git("rev-parse", "HEAD").trim()},sub`);
  symlinkSync("src", repo.path("alias"));
  expect(await ignoredIn(repo.root, ["sub/x.js", "alias/a.js", "src/a.js", "src/gen/x.js"])).toEqual(["src/gen/x.js"]);
});
