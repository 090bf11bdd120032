import { readdirSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { removeInside, writeInside } from "../../lib/system/inside.ts";
import { assertNoPlantedLink } from "../../lib/system/named-output.ts";
import { protectedBy } from "../../lib/system/snapshots/protect.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

function linked() {
  const [repo, outside] = [makeRepo({ "docs/a.md": "" }), makeFolder({ "deep/file": "mine" })];
  symlinkSync(outside.root, repo.path("folder"));
  symlinkSync(outside.path("deep/file"), repo.path("file"));
  return { repo, outside };
}

describe("writing and deleting below a root", () => {
  it("reaches nothing behind a link or above the root", () => {
    const { repo, outside } = linked();
    expect(() => writeInside(repo.root, "folder/deep/file", "x")).toThrow("folder is a symbolic link");
    expect(() => writeInside(repo.root, "folder/new/file", "x")).toThrow("folder is a symbolic link");
    expect(() => writeInside(repo.root, outside.path("deep/file"), "x")).toThrow("is not inside");
    writeInside(repo.root, "file", "ours");
    for (const path of ["folder/deep/file", "folder/deep", outside.root, ".", "folder"]) removeInside(repo.root, path);

    expect([repo.read("file"), repo.exists("folder"), outside.read("deep/file")]).toEqual(["ours", false, "mine"]);
    expect(readdirSync(outside.root)).toEqual(["deep"]);
  });

  it("follows the user's own link to an output, but not one that the checkout brought to lead out", async () => {
    const { repo } = linked();
    symlinkSync("docs", repo.path("site"));
    await assertNoPlantedLink(repo.path("folder/report.md"));
    repo.commit();
    await assertNoPlantedLink(repo.path("site/report.md"));
    for (const path of ["file", "folder/deep/report.md"])
      await expect(assertNoPlantedLink(repo.path(path))).rejects.toThrow("came with the repository");
  });
});

it.each([[["**", "!src/**"]], [["!**/.env*", "!.code-improver.yaml"]], [["!**"]]])(
  "the globs %j take nothing out of the built-in protection",
  (globs) => {
    const paths = ["src/.env", ".env.local", ".code-improver.yaml"];
    expect([...paths, "src/a.js"].filter(protectedBy(globs))).toEqual(paths);
  },
);
