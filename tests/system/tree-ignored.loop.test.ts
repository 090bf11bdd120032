import { homedir } from "node:os";
import { relative } from "node:path";
import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { makeFolder, makeRepo } from "../support/repo.ts";
import { expectSeenAndUndone, treeOf, watch } from "./tree-support.ts";

const CACHE_TAG = "Signature: 8a477f597d28d172789f06886806bc55\n";

describe("ignore rules", () => {
  it("sees a file hidden by a new rule", async () => {
    const repo = makeRepo({ ".gitignore": "" });
    const edit = () => repo.write({ ".gitignore": "hidden\n", hidden: "1", "own/.gitignore": "*\n", "own/x": "1" });
    const seen = ["modified .gitignore", "added hidden", "added own/.gitignore", "added own/x"];
    await expectSeenAndUndone(repo.root, edit, seen);
  });

  it("keeps watching a file that info/exclude hides later", async () => {
    const repo = makeRepo();
    repo.write({ notes: "1" });
    const edit = () => repo.write({ ".git/info/exclude": "notes\nnew\n", notes: "2", new: "1" });
    await expectSeenAndUndone(repo.root, edit, ["added new", "modified notes"]);
  });

  it("exposes nothing when a rule is taken away", async () => {
    const repo = makeRepo({ ".gitignore": "*.log\nnode_modules/\n.env\n" });
    repo.write({ "run.log": "1", "node_modules/a/index.js": "1", ".env": "KEY=1" });
    await expectSeenAndUndone(repo.root, () => repo.write({ ".gitignore": null }), ["deleted .gitignore"]);
  });

  it("watches a tracked file inside an ignored folder", async () => {
    const repo = makeRepo({ "dist/deep/kept.js": "1" });
    repo.write({ ".gitignore": "dist/\n", "dist/other.js": "1" });
    const { look } = await watch(repo.root);
    repo.write({ "dist/deep/kept.js": "2", "dist/deep/new.js": "1" });
    expect(await look()).toMatchObject({ seen: ["modified dist/deep/kept.js"], ignored: ["dist/deep/new.js"] });
  });

  it("makes a note of ignored files, by whichever file's rule, and leaves the tree the same", async () => {
    const repo = makeRepo({ ".gitignore": "\uFEFF*.log\r\nbuild/\r\n" });
    const own = makeFolder({ ignore: "*.swp\n" });
    repo.git("config", "core.excludesFile", `~/${relative(homedir(), own.path("ignore"))}`);
    repo.write({ ".git/info/exclude": "*.tmp\n", "old.log": "1" });
    const { baseline, look } = await watch(repo.root);
    repo.write({ "old.log": "22", "new/a.tmp": "1", "a.swp": "1", "build/out": "1" });
    const { seen, ignored, snapshot } = await look();
    expect([seen, snapshot.tree]).toEqual([[], baseline.tree]);
    expect(ignored).toEqual(["a.swp", "build/", "new/a.tmp", "old.log"]);
  });

  it.each([
    ["HOME", ".config/git/ignore"],
    ["XDG_CONFIG_HOME", "git/ignore"],
  ])("goes by the user's own rules under %s, though they end in no newline", async (variable, file) => {
    const repo = makeRepo();
    repo.write({ ".git/info/exclude": "*.tmp", "a.swp": "1", "a.tmp": "1", kept: "1" });
    vi.stubEnv(variable, makeFolder({ [file]: "*.swp" }).root);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { tree, baseline } = await watch(repo.root);
    expect(await tree.list(baseline)).toEqual(["kept"]);
  });

  it.each([
    ["true", []],
    ["false", ["added A.LOG"]],
  ])("follows core.ignoreCase = %s", async (value, seen) => {
    const repo = makeRepo({ ".gitignore": "*.log\n" });
    repo.git("config", "core.ignoreCase", value);
    const { look } = await watch(repo.root);
    repo.write({ "A.LOG": "1" });
    expect((await look()).seen).toEqual(seen);
  });

  it("keeps a cache ignored that has lost its tag, beside other ignored folders", async () => {
    const repo = makeRepo({ ".gitignore": "build/\n" });
    repo.write({ "build/out": "1", ".ruff_cache/.gitignore": "*\n", ".ruff_cache/CACHEDIR.TAG": CACHE_TAG });
    const { look } = await watch(repo.root);
    repo.write({ ".ruff_cache/CACHEDIR.TAG": null, new: "1" });
    expect(await look()).toMatchObject({ seen: ["added new"], ignored: [] });
  });

  it("makes a note of a tool's new cache, but sees a folder that only poses as one", async () => {
    const repo = makeRepo();
    const { look } = await watch(repo.root);
    const cache = (name) => ({ [`${name}/.gitignore`]: "# A cache\n*\n", [`${name}/CACHEDIR.TAG`]: CACHE_TAG });
    repo.write({ ...cache("app/.pytest_cache"), ...cache("lib"), ".untagged_cache/.gitignore": "*\n" });
    const { seen, ignored } = await look();
    expect(ignored).toEqual(["app/.pytest_cache/"]);
    expect(seen).toEqual(["added .untagged_cache/.gitignore", "added lib/.gitignore", "added lib/CACHEDIR.TAG"]);
  });

  it("agrees with git on what is ignored, before and after the baseline", async () => {
    const patterns = ["*", "*/", "a", "b/", "/a", "a/b", "a/*", "a/**", "**/b", "a/**/x.js", "*.js", "[ab]", "?.LOG"];
    const rule = fc.tuple(fc.constantFrom("", "", "!"), fc.constantFrom(...patterns)).map((parts) => parts.join(""));
    const rules = fc.array(rule, { maxLength: 4 }).map((lines) => lines.join("\n"));
    const folders = ["", "a/", "b/", "a/a/", "a/b/", "b/a/", "a/b/a/"];
    const files = (name) => Object.fromEntries(folders.map((folder) => [folder + name, "1"]));
    const property = fc.asyncProperty(rules, rules, rules, async (top, middle, deep) => {
      const repo = makeFolder({ ...files("x.js"), ".gitignore": top, "a/.gitignore": middle, "a/b/.gitignore": deep });
      repo.git("init", "-q", "--template=");
      const { tree, baseline, look } = await watch(repo.root);
      const byGit = () => repo.git("ls-files", "--others", "--exclude-standard").split("\n").filter(Boolean).sort();
      expect(await tree.list(baseline)).toEqual(byGit());
      repo.write({ ...files("y.log"), "b/b/x.js": "1" });
      expect(await tree.list((await look()).snapshot)).toEqual(byGit());
    });
    const overruled = ["b/", "!b/", ""];
    await fc.assert(property, { seed: 7, numRuns: 40, examples: [overruled] });
  });
});

describe("protected files", () => {
  it("guards and restores them though ignored, and never shows them", async () => {
    const repo = makeRepo({ ".gitignore": ".env*\n*.yaml\nsecrets/\n" });
    const paths = [".code-improver.yaml", ".env", "app/.env.local", "secrets/deep/key"];
    const fill = (text) => repo.write(Object.fromEntries(paths.map((path) => [path, text])));
    const options = { protect: ["secrets/**"] };
    fill("old\n");
    const seen = paths.map((path) => `modified ${path}`);
    const { files, snapshot } = await expectSeenAndUndone(repo.root, () => fill("new\n"), seen, options);
    expect(files.map((file) => file.protected)).toEqual([true, true, true, true]);
    const { tree, baseline } = await watch(repo.root, options);
    expect(await tree.patch(baseline, snapshot)).toHaveLength(0);
    expect((await tree.hunks(baseline, snapshot, paths)).size).toBe(0);
    expect((await tree.read(snapshot, paths)).size).toBe(0);
  });

  it.each([
    ["vault/*/key.pem", true],
    ["vault/**/*.pem", true],
    ["**/vault/**", true],
    ["**/*.pem", false],
  ])("looks for %s in an ignored folder only if it leads there", async (glob, isFound) => {
    const repo = makeRepo({ ".gitignore": "vault/\n" });
    repo.write({ "vault/.deep/key.pem": "1" });
    const { tree, baseline, notes } = await watch(repo.root, { protect: [glob] });
    expect((await tree.list(baseline)).includes("vault/.deep/key.pem")).toBe(isFound);
    expect([...notes, ...(await tree.snapshot(baseline)).notes]).toEqual([]);
  });

  it("does not take a virtual environment named .env for a secret", async () => {
    const repo = makeRepo({ ".gitignore": ".env\n" });
    repo.write({ ".env/bin/python": "1" });
    const { tree, baseline } = await watch(repo.root);
    expect(await tree.list(baseline)).toEqual([".gitignore"]);
  });

  it("says when a glob came too late to guard an ignored file", async () => {
    const repo = makeRepo({ ".gitignore": "*.pem\n" });
    repo.write({ "key.pem": "1" });
    const { baseline } = await watch(repo.root);
    const { tree } = await treeOf(repo.root, { protect: ["*.pem"] });
    const { snapshot, notes } = await tree.snapshot(baseline);
    expect(snapshot.tree).toBe(baseline.tree);
    expect(notes).toEqual([expect.stringMatching(/\*\.pem.*--fresh/)]);
  });
});
