import { symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { forbiddenAmong } from "../../../lib/system/git/patch.ts";
import { makeRepo } from "../../support/repo.ts";

describe("the paths that an artifact's patch may not touch", () => {
  const repo = makeRepo({ "kept.log": "", "src/a.js": "" });
  repo.git("clone", "-q", ".", "vendor");
  symlinkSync("src", repo.path("link"));
  repo.commit({ ".gitignore": "*.log\n" });

  it("are ignored files, whatever else is in the patch, but not tracked ones that match a rule", async () => {
    const paths = ["vendor/src/a.js", ":(odd)", "kept.log", "new.log", "src/a.js"];
    expect(await forbiddenAmong(repo.root, paths, [])).toEqual(["new.log"]);
  });

  it("are those behind a link, ours, absolute or protected, in any letter case", async () => {
    const paths = ["link/a.js", ".Code-Improver/x", "/x", "src/.ENV", "keys/a", "a/.GIT/config"];
    expect(await forbiddenAmong(repo.root, [...paths, "src/a.js"], ["keys/**"])).toEqual(paths);
  });
});
