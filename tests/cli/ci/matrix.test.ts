import { describe, expect, it } from "vitest";
import { matrixOf, matrixText, safeName } from "../../../lib/cli/ci/matrix.ts";
import { makeRepo } from "../../support/repo.ts";

const repoOf = (folders) => makeRepo(Object.fromEntries(folders.map((folder) => [`${folder}/a.js`, ""])));
const targets = async (cwd, ...globs) => (await matrixOf(cwd, globs)).include.map(({ target }) => target);

describe("the job matrix", () => {
  it("holds the folders that match, and neither files nor ignored, hidden, deleted or excluded folders", async () => {
    const repo = repoOf(["p/b", "p/a/deep", "p/.hidden", "p/old", "p/gone", "q/c"]);
    repo.write({ ".gitignore": "built\n", "p/built/a.js": "", "p/new/a.js": "", "p/file": "", "p/gone": null });
    expect(await targets(repo.root, "./p/*/", "!p/old")).toEqual(["p/a", "p/b", "p/new"]);
    expect(await targets(repo.path("q"), "*")).toEqual(["c"]);
  });

  it("stays one line of plain JSON, with names fit for artifacts, whatever the folders are called", async () => {
    const folders = ["-rf", "it's $(x) `y`", "café\n::error::x", "##[error]", 'a:b*"c"', "[id]"];
    const matrix = await matrixOf(repoOf(folders).root, ["*"]);
    expect(matrixText(matrix)).toMatch(/^[ -~]+$/);
    expect(matrixText(matrix)).not.toMatch(/[$'`#]/);
    expect(JSON.parse(matrixText(matrix))).toEqual(matrix);
    expect(matrix.include.map(({ target }) => target).sort()).toEqual(["./-rf", ...folders.slice(1)].sort());
    for (const { name } of matrix.include) expect(name).toMatch(/^\w[\w.-]*$/);
  });

  it("never gives two targets one name, in any letter case", () => {
    const alike = ["a/b", "a-b", "a.b", "A/b", "a b", "à/b", "x".repeat(200), "x".repeat(201)];
    expect(new Set(alike.map((target) => safeName(target).toLowerCase())).size).toBe(alike.length);
    expect(safeName("plugins/my-plugin")).toBe("plugins.my-plugin");
  });

  it("refuses what GitHub would: no job, or more than 256", async () => {
    const repo = repoOf(Array.from({ length: 257 }, (_, index) => `p${index}`));
    await expect(targets(repo.root, "q*")).rejects.toThrow("No folder");
    await expect(targets(repo.root, "p*")).rejects.toThrow("257 folders match");
    expect(await targets(repo.root, "p*", "!p0")).toHaveLength(256);
  });
});
