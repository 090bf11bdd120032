import { readdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { awkwardClone, OFFLINE_NPM, publishedRepo } from "../cli/ci/source.ts";
import { bugFixer, bugReviewer } from "../support/cli.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

const published = publishedRepo();
const clone = awkwardClone(published);
const npm = (cwd, ...args) => execa("npm", args, { cwd, env: OFFLINE_NPM });

async function expectMainJob(program, ...first) {
  const repo = makeRepo({ "src/a.js": "one BUG\n" }, "mon projet é-");
  const call = (...args) => execa(program, [...first, ...args], { cwd: repo.root });
  const { stdout } = await call("run", "src", "--reviewer", bugReviewer().spec, "--fixer", bugFixer().spec);
  expect(stdout).toContain("Converged after 2 reviews and 1 fix round.");
  expect(repo.read("src/a.js")).toBe("one OK\n");
  expect((await call("report", "--format", "html")).stdout).toContain("+one OK");
}

describe("the command line does its main job", () => {
  it("straight from a clone made with core.autocrlf, under a path with a space and an accent", async () => {
    expect(clone.git("config", "core.autocrlf")).toBe("true");
    expect(clone.git("ls-files", "--eol", "workflows", "hooks", "dist", "skills")).not.toContain("w/crlf");
    await expectMainJob(process.execPath, clone.path("dist/cli.js"));
  });

  it("installed from the tarball, which holds the whole plugin and no source", async () => {
    const prefix = makeFolder({}, "préfixe global-");
    await npm(clone.root, "pack", "--pack-destination", prefix.root);
    await npm(prefix.root, "install", "--global", "--prefix", prefix.root, `./${readdirSync(prefix.root)[0]}`);
    await expectMainJob(prefix.path("bin/code-improver"));

    const installed = (path) => prefix.exists(`lib/node_modules/code-improver/${path}`);
    const plugin = published.git("ls-files", ".claude-plugin", "agents", "hooks", "skills", "workflows/improve.js");
    expect(plugin.split("\n").filter((path) => !installed(path))).toEqual([]);
    expect(["lib", "tests", "node_modules"].filter(installed)).toEqual([]);
  });

  it("installed from a git URL, with no registry", async () => {
    const prefix = makeFolder({}, "préfixe global-");
    await npm(prefix.root, "install", "--global", "--prefix", prefix.root, `git+${pathToFileURL(published.root)}`);
    await expectMainJob(prefix.path("bin/code-improver"));
  });
});
