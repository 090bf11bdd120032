import { chmodSync, existsSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { makeFolder, makeRepo } from "../support/repo.ts";
import { expectSeenAndUndone, picture, treeOf, watch } from "./tree-support.ts";

describe("a snapshot", () => {
  it("sees added, changed and deleted files, and puts them back", async () => {
    const repo = makeRepo({ "a.js": "a\n", "src/b.js": "b\n" });
    const edit = () => repo.write({ "a.js": "A\n", "src/b.js": null, "new/deep/c.js": "c\n" });
    await expectSeenAndUndone(repo.root, edit, ["modified a.js", "added new/deep/c.js", "deleted src/b.js"]);
  });

  it("is read by literal names, whatever else is asked for beside them", async () => {
    const repo = makeRepo({ "I.ts": "I", "[ID].ts": "ID", "-x": "x", "src/a": "a" });
    const { tree, baseline } = await watch(repo.root);
    const read = async (...paths) => Object.fromEntries(await tree.read(baseline, paths));
    expect(await read("[ID].ts")).toEqual({ "[ID].ts": "ID" });
    for (const other of ["src", "src/", "", ".", "../a", "/etc/hosts", ":(exclude)-x", "*", "a\0", "b".repeat(200_000)])
      expect(await read("-x", other)).toEqual({ "-x": "x" });
  });

  it("is the same while nothing changes but the state folder and excluded folders", async () => {
    const repo = makeRepo({ "a.js": "a\n" });
    const { baseline, look, store } = await watch(repo.root, { exclude: ["./out/"] });
    repo.write({ ".code-improver/log": "x", "out/ledger.json": "{}" });
    expect((await look()).snapshot).toEqual(baseline);
    expect(statSync(store).mode & 0o777).toBe(0o700);
  });

  it("has one tree for the same files, whatever the baseline or the repository", async () => {
    const repo = makeRepo({ "a.js": "a\n", "z.js": "z\n" });
    chmodSync(repo.path("z.js"), 0o600);
    const { tree, look } = await watch(repo.root);
    repo.write({ "a.js": "b\n" });
    chmodSync(repo.path("a.js"), 0o600);
    const twin = makeRepo({ "z.js": "z\n", "a.js": "b\n" });
    for (const name of ["a.js", "z.js"]) chmodSync(twin.path(name), 0o600);
    const { snapshot } = await look();
    expect((await tree.snapshot()).snapshot.tree).toBe(snapshot.tree);
    expect((await watch(twin.root)).baseline.tree).toBe(snapshot.tree);
  });

  it("names the remedy when it is not in the store, and needs no store to equal itself", async () => {
    const { tree, store } = await treeOf(makeRepo().root);
    const unknown = { id: "../config", tree: "" };
    expect(await tree.has(unknown)).toBe(false);
    expect(await tree.compare(unknown, unknown)).toEqual({ files: [], git: [], ignored: [] });
    await expect(tree.list(unknown)).rejects.toThrow(/missing.*--fresh/);
    await tree.prune([]);
    expect(existsSync(store)).toBe(false);
  });
});

describe("diffs and stored text", () => {
  it("gives hunks without context, for text files only", async () => {
    const repo = makeRepo({ "a.txt": "1\n2\n3\n4\n", 'é "q"\n.txt': "-- x\n", "logo.png": "\0a", ".env": "A=1\n" });
    const { tree, baseline, look } = await watch(repo.root);
    repo.write({ "a.txt": "0\n1\n2\n4\n", 'é "q"\n.txt': "++ é", "logo.png": "\0b", ".env": "A=2\n" });
    symlinkSync("a.txt", repo.path("link"));
    const { snapshot } = await look();
    expect(Object.fromEntries(await tree.hunks(baseline, snapshot))).toEqual({
      "a.txt": [
        { oldStart: 1, newStart: 1, removed: [], added: ["0"] },
        { oldStart: 3, newStart: 4, removed: ["3"], added: [] },
      ],
      'é "q"\n.txt': [{ oldStart: 1, newStart: 1, removed: ["-- x"], added: ["++ é"] }],
    });
    expect([...(await tree.hunks(baseline, snapshot, ["a.txt", "*.txt"])).keys()]).toEqual(["a.txt"]);
    const texts = await tree.read(snapshot, ["a.txt", "logo.png", ".env", "link", "none"]);
    expect([...texts]).toEqual([["a.txt", "0\n1\n2\n4\n"]]);
  });

  it("makes a patch that git applies, without protected files", async () => {
    const files = { "a b.txt": "1\r\n", "logo.png": "\0a", gone: "x", "run.sh": "true\n", "key.pem": "old" };
    const [repo, twin] = [makeRepo(files), makeRepo(files)];
    const { baseline, look } = await watch(repo.root, { protect: ["*.pem"] });
    repo.write({ "a b.txt": Buffer.from([0xe9, 13, 10]), "logo.png": "\0b", gone: null, "key.pem": "secret" });
    chmodSync(repo.path("run.sh"), 0o755);
    const { snapshot } = await look();
    const openedWithoutGlobs = (await treeOf(repo.root)).tree;
    writeFileSync(twin.path(".git/change.diff"), await openedWithoutGlobs.patch(baseline, snapshot));
    twin.git("apply", ".git/change.diff");
    expect(twin.read("key.pem")).toBe("old");
    expect(picture(twin.root, [".git", "key.pem"])).toEqual(picture(repo.root, [".git", "key.pem"]));
  });

  it("still answers when the working tree is gone", async () => {
    const repo = makeRepo({ "a.js": "a\n" });
    const linked = makeFolder();
    repo.git("worktree", "add", "-q", "--detach", linked.root);
    const { tree, baseline, look } = await watch(linked.root);
    linked.write({ "a.js": "b\n" });
    const { snapshot } = await look();
    rmSync(linked.root, { recursive: true });
    repo.git("worktree", "prune");
    await tree.prune([baseline, snapshot]);
    expect((await tree.compare(baseline, snapshot)).files).toHaveLength(1);
    expect((await tree.patch(baseline, snapshot)).toString()).toContain("+b");
    expect(await tree.list(snapshot)).toEqual(["a.js"]);
    expect((await tree.read(baseline, ["a.js"])).get("a.js")).toBe("a\n");
    await expect(tree.snapshot(baseline)).rejects.toThrow(/is gone/);
  });
});

describe("a scratch copy", () => {
  it("holds the snapshot, and can be taken back in part to another", async () => {
    const repo = makeRepo({ "src/a.js": "a\n", "big.txt": "line\n".repeat(50_000), empty: "" });
    symlinkSync("src/a.js", repo.path("link"));
    const start = picture(repo.root);
    const { tree, baseline, look } = await watch(repo.root);
    repo.write({ "src/a.js": "b\n", "src/new.js": "n\n" });
    const copy = makeFolder();
    await tree.copyTo((await look()).snapshot, copy.root);
    expect(picture(copy.root)).toEqual(picture(repo.root));
    await tree.copyTo(baseline, copy.root, ["src/a.js", "src/new.js"]);
    expect(picture(copy.root)).toEqual(start);
  });

  it("never writes or removes through a link", async () => {
    const { tree, baseline } = await watch(makeRepo({ "src/a.js": "a\n" }).root);
    const [copy, outside] = [makeFolder(), makeFolder({ "a.js": "theirs", "b.js": "theirs" })];
    const before = picture(outside.root);
    symlinkSync(outside.root, copy.path("src"));
    await tree.copyTo(baseline, copy.root, ["src/b.js", "src/a.js"]);
    expect(copy.read("src/a.js")).toBe("a\n");
    expect(picture(outside.root)).toEqual(before);
  });
});
