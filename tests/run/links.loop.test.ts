import { readdirSync, renameSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { bugFixer, bugReviewer, cli, run, scripted } from "../support/cli.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

const agents = (fixer = bugFixer()) => ["--reviewer", bugReviewer().spec, "--fixer", fixer.spec];

describe("nothing outside the repository changes", () => {
  it.each([".code-improver/src/status.md", ".code-improver/src/fixes-round-1.diff"])(
    "when a fixer leaves a link at %s",
    async (path) => {
      const [repo, outside] = [makeRepo({ "src/a.js": "BUG\n" }), makeFolder({ file: "mine" })];
      const fixer = scripted(
        ({ edit, sh, data }) => {
          edit("src/a.js", "BUG", "OK");
          sh(data);
        },
        `ln -sf ${outside.path("file")} ${path}`,
      );
      expect((await run(repo, agents(fixer))).converged).toBe(true);
      expect(outside.read("file")).toBe("mine");
    },
  );

  it("when the run's folder becomes a link in mid-run, and the next run carries on once it is gone", async () => {
    const [repo, outside] = [makeRepo({ "src/a.js": "BUG\n" }), makeFolder({ "status.md": "mine" })];
    const fixer = scripted(({ edit, sh, data }) => {
      edit("src/a.js", "BUG", "OK");
      sh(`rm -r .code-improver/src && ln -s ${data} .code-improver/src`);
    }, outside.root);
    const { stdout, stderr, exitCode } = await cli(repo.root, ["run", "src", ...agents(fixer)]);
    expect([exitCode === 0, stdout + stderr]).toEqual([false, expect.stringContaining("src is a symbolic link")]);
    expect([readdirSync(outside.root), outside.read("status.md")]).toEqual([["status.md"], "mine"]);

    repo.write({ ".code-improver/src": null });
    await run(repo, agents());
    expect((await run(repo, agents())).converged).toBe(true);
  });

  it("when the marketplace's folder is a link, and the version is set", async () => {
    const listing = JSON.stringify({ plugins: [{ name: "p", source: "./src", version: "1.0.0" }] });
    const outside = makeFolder({ "marketplace.json": listing });
    const repo = makeRepo({ "src/a.js": "BUG\n", "src/.claude-plugin/plugin.json": '{"name":"p","version":"1.0.0"}' });
    symlinkSync(outside.root, repo.path(".claude-plugin"));
    await run(repo, agents());
    expect(repo.read("src/.claude-plugin/plugin.json")).toContain("1.0.1");
    expect(outside.read("marketplace.json")).toBe(listing);
  });

  it("when undo, or a report, meets a link where a folder or a file was", async () => {
    const [repo, outside] = [makeRepo({ "src/a.js": "BUG\n" }), makeFolder()];
    await run(repo, agents());
    renameSync(repo.path("src"), outside.path("src"));
    symlinkSync(outside.path("src"), repo.path("src"));
    symlinkSync(outside.path("src/a.js"), repo.path("report.md"));
    repo.commit();
    expect((await cli(repo.root, ["undo", "--yes"])).exitCode).toBe(1);
    for (const flags of ["-o report.md", "--artifact src/out"])
      expect((await cli(repo.root, ["report", ...flags.split(" ")])).stderr).toContain("came with the repository");
    expect([readdirSync(outside.path("src")), outside.read("src/a.js")]).toEqual([["a.js"], "OK\n"]);
  });
});

describe("undo after an agent's checkout", () => {
  it.each([
    ["main", "other", "git switch main"],
    ["main", "--detach other", "git switch main"],
    ["--detach main", "--detach other", "git switch --detach "],
  ])("from %s to %s changes nothing, and says how to go back", async (from, to, remedy) => {
    const repo = makeRepo({ "src/a.js": "BUG\n" });
    repo.git("switch", "-qc", "other");
    repo.commit({ "src/a.js": "theirs\n" });
    repo.git("switch", "-q", ...from.split(" "));
    await run(repo, agents(scripted(({ sh, data }) => void sh(`git switch -q ${data}`), to)));

    const { exitCode, stderr } = await cli(repo.root, ["undo", "--yes"]);
    expect([exitCode, stderr, repo.read("src/a.js")]).toEqual([2, expect.stringContaining(remedy), "theirs\n"]);
    repo.git(...stderr.match(/`git (.*)`/)[1].split(" "));
    expect([(await cli(repo.root, ["undo", "--yes"])).exitCode, repo.read("src/a.js")]).toEqual([0, "BUG\n"]);
  });
});
