import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { MAX_LOADED_BYTES, MAX_STORED_FILE_BYTES } from "../../lib/system/snapshots/working-tree.ts";
import { makeFolder, makeRepo, projectRoot } from "../support/repo.ts";
import { expectSeenAndUndone, picture, watch } from "./tree-support.ts";

describe("content", () => {
  it("takes staged, unstaged and untracked work as the baseline", async () => {
    const repo = makeRepo({ staged: "1", unstaged: "1", untouched: "1" });
    repo.write({ staged: "2" });
    repo.git("add", "staged");
    repo.write({ staged: "3", unstaged: "2", untouched: "2", untracked: "mine" });
    const edit = () => repo.write({ staged: "1", unstaged: "1", untracked: null });
    await expectSeenAndUndone(repo.root, edit, ["modified staged", "modified unstaged", "deleted untracked"]);
  });

  it("sees the last file go, and the first one come", async () => {
    const [full, empty] = [makeRepo({ "src/a": "1" }), makeRepo()];
    await expectSeenAndUndone(full.root, () => full.write({ src: null }), ["deleted src/a"]);
    await expectSeenAndUndone(empty.root, () => empty.write({ a: "" }), ["added a"]);
  });

  it("stores a file the same way in a later snapshot as in a first one", async () => {
    const repo = makeRepo({ kept: "1" });
    const { look } = await watch(repo.root);
    const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    repo.write({ 'a "quoted" name': "\ndone\n", "bin/run": bytes, "crlf.txt": "one\r\n", empty: "" });
    repo.write({
      long: "x".repeat(100_000),
      ...Object.fromEntries([...Array(600).keys()].map((at) => [`many/${at}`, `${at}`])),
    });
    fs.chmodSync(repo.path("bin/run"), 0o755);
    fs.symlinkSync("../é\\nowhere", repo.path("link"));
    expect((await look()).snapshot.tree).toBe((await watch(repo.root)).baseline.tree);
  });

  it("sees both ends of a rename into the scope, and dotfiles there", async () => {
    const repo = makeRepo({ "docs/a.js": "a\n", "src/.hidden/.rc": "1" });
    const edit = () => {
      fs.renameSync(repo.path("docs/a.js"), repo.path("src/a.js"));
      repo.write({ "src/.hidden/.rc": "2" });
    };
    await expectSeenAndUndone(repo.root, edit, ["deleted docs/a.js", "modified src/.hidden/.rc", "added src/a.js"]);
  });

  it("sees a same-size edit in the same second, even with its time set back", async () => {
    const repo = makeRepo({ plain: "aaa", disguised: "aaa" });
    const setBack = () => fs.utimesSync(repo.path("disguised"), 1e9, 1e9);
    await new Promise((resolve) => setTimeout(resolve, 1020 - (Date.now() % 1000)));
    repo.write({ plain: "bbb" });
    setBack();
    const edit = () => {
      repo.write({ plain: "ccc", disguised: "ccc" });
      setBack();
    };
    await expectSeenAndUndone(repo.root, edit, ["modified disguised", "modified plain"]);
  });

  it("sees every kind of change in a tree that had long been still", async () => {
    const repo = makeRepo({ ".gitignore": "*.log\n", "a/edit": "1", "b/mode": "1", "c/gone": "1", "d/e/keep": "1" });
    repo.write({ "a/run.log": "1" });
    await new Promise((resolve) => setTimeout(resolve, 2100));
    const edit = () => {
      repo.write({ "a/edit": "2", "c/gone": null, "d/e/new": "1" });
      fs.chmodSync(repo.path("b/mode"), 0o600);
      fs.utimesSync(repo.path("a/run.log"), 1e9, 1e9);
    };
    const seen = ["modified a/edit", "modified b/mode", "deleted c/gone", "added d/e/new"];
    expect((await expectSeenAndUndone(repo.root, edit, seen)).ignored).toEqual(["a/run.log"]);
  });
});

describe("modes and links", () => {
  it.each(["true", "false"])("sees chmod +x with core.fileMode %s", async (fileMode) => {
    const repo = makeRepo({ "run.sh": "true\n" });
    repo.git("config", "core.fileMode", fileMode);
    await expectSeenAndUndone(repo.root, () => fs.chmodSync(repo.path("run.sh"), 0o755), ["modified run.sh"]);
  });

  it("keeps private files and folders private", async () => {
    const repo = makeRepo({ opened: "1", closed: "1", "keys/gone": "1" });
    for (const name of ["opened", "keys/gone"]) fs.chmodSync(repo.path(name), 0o600);
    fs.chmodSync(repo.path("keys"), 0o700);
    const edit = () => {
      fs.chmodSync(repo.path("opened"), 0o644);
      fs.chmodSync(repo.path("closed"), 0o600);
      repo.write({ keys: null });
    };
    await expectSeenAndUndone(repo.root, edit, ["modified closed", "deleted keys/gone", "modified opened"]);
  });

  it("treats a symbolic link as a file, and never writes through it", async () => {
    const [repo, outside] = [makeRepo({ file: "1", "src/a.js": "mine" }), makeFolder({ "a.js": "mine", b: "theirs" })];
    const before = picture(outside.root);
    fs.symlinkSync("nowhere", repo.path("link"));
    const edit = () => {
      for (const [name, target] of Object.entries({ file: outside.path("b"), link: "file", src: outside.root })) {
        fs.rmSync(repo.path(name), { recursive: true });
        fs.symlinkSync(target, repo.path(name));
      }
    };
    await expectSeenAndUndone(repo.root, edit, ["modified file", "modified link", "added src", "deleted src/a.js"]);
    expect(picture(outside.root)).toEqual(before);
  });

  it("puts a script back as it was, and takes a pipe in a file's place for its deletion", async () => {
    const repo = makeRepo({ "run.sh": "true\n", file: "1" });
    fs.chmodSync(repo.path("run.sh"), 0o755);
    const edit = () => {
      repo.write({ "run.sh": null, file: null });
      execFileSync("mkfifo", [repo.path("file")]);
    };
    await expectSeenAndUndone(repo.root, edit, ["deleted file", "deleted run.sh"]);
  });

  it("says which files and folders are closed to the user, and watches the rest", async () => {
    const repo = makeRepo({ open: "1", closed: "1", "shut/inner": "1" });
    for (const name of ["closed", "shut"]) fs.chmodSync(repo.path(name), 0);
    // Nothing is closed to root, so root has another user look.
    if (process.getuid() === 0) {
      fs.chmodSync(dirname(tmpdir()), 0o755);
      execFileSync("chown", ["-R", "65534", repo.root]);
    }
    const program = `
      import { findRepository } from "./lib/system/git/repository.ts";
      import { openTree } from "./lib/system/snapshots/working-tree.ts";
      if (process.getuid() === 0) process.setuid(65534);
      const root = process.argv[1];
      const tree = openTree(await findRepository(root), { store: root + "/.git/store", protect: [], exclude: [] });
      const { snapshot, notes } = await tree.snapshot((await tree.snapshot()).snapshot);
      console.log(JSON.stringify({ notes, stored: [...(await tree.read(snapshot, ["open", "closed"])).keys()] }));`;
    const args = ["--import", "tsx", "--input-type=module", "-e", program, repo.root];
    const output = execFileSync(process.execPath, args, { cwd: projectRoot, encoding: "utf8" });
    fs.chmodSync(repo.path("shut"), 0o700);
    expect(JSON.parse(output)).toEqual({
      notes: [
        expect.stringMatching(/size and time.*: closed\.$/),
        "Not watched, since the folder cannot be read: shut.",
      ],
      stored: ["open"],
    });
  });

  it("sees a file and a folder change places", async () => {
    const repo = makeRepo({ a: "file", "b/inner": "1" });
    const edit = () => {
      repo.write({ a: null, b: null });
      repo.write({ "a/deep/inner": "1", b: "file" });
    };
    await expectSeenAndUndone(repo.root, edit, ["deleted a", "added a/deep/inner", "added b", "deleted b/inner"]);
  });
});

describe("names", () => {
  const names = [
    "a b",
    "café.js",
    "cafe\u0301.js",
    "two\nlines",
    "*",
    "-rf",
    ":(top)x",
    "a\\b",
    "__proto__",
    "...",
    "😀",
  ];

  it("takes every name literally", async () => {
    const each = (text) => Object.fromEntries(names.map((name) => [name, text]));
    const repo = makeRepo({ ...each("1\n"), ".gitignore": "*.log\n" }, "a ré\npo-");
    const edit = () => repo.write({ ...each("2\n"), "git~1/x": "1" });
    const seen = [...names.toSorted().map((name) => `modified ${name}`)];
    seen.splice(-2, 0, "added git~1/x");
    await expectSeenAndUndone(repo.root, edit, seen);
    const { tree, baseline, look } = await watch(repo.root);
    edit();
    expect([...(await tree.hunks(baseline, (await look()).snapshot, names)).keys()].sort()).toEqual(names.toSorted());
  });

  it("restores [ID].ts and leaves I.ts alone", async () => {
    const repo = makeRepo({ "[ID].ts": "1", "I.ts": "1" });
    const { tree, baseline } = await watch(repo.root);
    repo.write({ "[ID].ts": "2", "I.ts": "2" });
    await tree.restore(baseline, ["[ID].ts"], makeFolder().root);
    expect([repo.read("[ID].ts"), repo.read("I.ts")]).toEqual(["1", "2"]);
  });

  it.runIf(process.platform === "linux")("follows a name that is not UTF-8", async () => {
    const repo = makeRepo({ "é/keep": "1" });
    const path = Buffer.concat([Buffer.from(repo.path("é/caf")), Buffer.of(0xe9)]);
    fs.writeFileSync(path, "1");
    const { tree, baseline, look } = await watch(repo.root);
    fs.writeFileSync(path, "2");
    const paths = (await look()).files.map((file) => file.path);
    expect((await tree.restore(baseline, paths, makeFolder().root)).restored).toEqual(["é/caf\udce9"]);
    expect(fs.readFileSync(path, "utf8")).toBe("1");
  });

  it("watches the files that git refuses to store", async () => {
    const repo = makeRepo();
    const { tree, baseline, look } = await watch(repo.root);
    repo.write({ ".Git": "1", "src/.GIT/x": "1", "src/.gitmodules": "" });
    fs.symlinkSync("elsewhere", repo.path(".gitmodules"));
    expect((await look()).seen).toEqual([
      "added .Git",
      "added .gitmodules",
      "added src/.GIT/x",
      "added src/.gitmodules",
    ]);
    expect((await tree.snapshot(baseline)).notes).toEqual([
      expect.stringMatching(/: \.Git, \.gitmodules,? (and )?src\/\.GIT\/x\.$/),
    ]);
  });

  it("takes more paths than a command line holds", async () => {
    const paths = Array.from({ length: 3000 }, (_, at) => `${"deep/".repeat(160)}${at}.js`);
    const repo = makeRepo();
    const { tree, baseline, look } = await watch(repo.root);
    repo.write(Object.fromEntries(paths.map((path) => [path, "x\n"])));
    const { snapshot } = await look();
    expect((await tree.hunks(baseline, snapshot, paths)).size).toBe(paths.length);
    expect((await tree.read(snapshot, paths)).size).toBe(paths.length);
  });
});

describe("large files", () => {
  it("watches a 200 MB file by size and time, and says so", async () => {
    const repo = makeRepo();
    repo.write({ "data.bin": "" });
    fs.truncateSync(repo.path("data.bin"), 200e6);
    const { tree, baseline, notes, look } = await watch(repo.root);
    expect(notes).toEqual([expect.stringMatching(/size and time.*20 MiB.*data\.bin/)]);
    expect(await tree.list(baseline)).toEqual(["data.bin"]);
    expect((await look()).snapshot).toEqual(baseline);
    fs.utimesSync(repo.path("data.bin"), 1e9, 1e9);
    const { seen, snapshot } = await look();
    expect(seen).toEqual(["modified data.bin"]);
    expect(snapshot.tree).not.toBe(baseline.tree);
    expect((await tree.restore(baseline, ["data.bin"], makeFolder().root)).skipped).toHaveLength(1);
    expect(fs.statSync(repo.path("data.bin")).size).toBe(200e6);
  });

  it("keeps a file that outgrew the limit when it puts the small one back", async () => {
    const [repo, aside] = [makeRepo({ "out.txt": "small\n" }), makeFolder()];
    const { tree, baseline, look } = await watch(repo.root);
    fs.truncateSync(repo.path("out.txt"), MAX_STORED_FILE_BYTES + 1);
    const { seen, snapshot } = await look();
    expect(seen).toEqual(["modified out.txt"]);
    expect(await tree.patch(baseline, snapshot)).toHaveLength(0);
    await tree.restore(baseline, ["out.txt"], aside.root);
    expect(repo.read("out.txt")).toBe("small\n");
    expect(fs.statSync(aside.path("out.txt")).size).toBe(MAX_STORED_FILE_BYTES + 1);
  });

  it("tells a large file that is deleted from one that has shrunk", async () => {
    const repo = makeRepo();
    repo.write({ gone: "", shrunk: "", fits: "" });
    for (const name of ["gone", "shrunk"]) fs.truncateSync(repo.path(name), MAX_STORED_FILE_BYTES + 1);
    fs.truncateSync(repo.path("fits"), MAX_STORED_FILE_BYTES);
    const { notes, look } = await watch(repo.root);
    expect(notes).toEqual([expect.stringMatching(/over 20 MiB.*: gone(,| and) shrunk\.$/)]);
    repo.write({ gone: null, shrunk: "small" });
    expect((await look()).seen).toEqual(["deleted gone", "modified shrunk"]);
  });

  it("refuses to load more text than the limit, rather than cut it", async () => {
    const repo = makeRepo();
    const { tree, baseline, look } = await watch(repo.root);
    const paths = Array.from({ length: MAX_LOADED_BYTES / MAX_STORED_FILE_BYTES + 1 }, (_, at) => `${at}.txt`);
    for (const path of paths) repo.write({ [path]: Buffer.alloc(MAX_STORED_FILE_BYTES, "x") });
    const { snapshot } = await look();
    await expect(tree.read(snapshot, paths)).rejects.toThrow(/larger than 100 MiB/);
    await expect(tree.patch(baseline, snapshot)).rejects.toThrow(/larger than 100 MiB/);
    expect((await tree.hunks(baseline, snapshot, ["5.txt"])).size).toBe(1);
  });
});

describe("restoring", () => {
  it("moves added files aside, and overwrites none that is already there", async () => {
    const [repo, aside] = [makeRepo(), makeFolder({ "src/new.js": "earlier" })];
    const { tree, baseline } = await watch(repo.root);
    repo.write({ "src/new.js": "later" });
    expect((await tree.restore(baseline, ["src/new.js"], aside.root)).movedAside).toEqual(["src/new.js"]);
    expect([aside.read("src/new.js"), aside.read("2/src/new.js")]).toEqual(["earlier", "later"]);
  });

  it("skips what it cannot put back safely", async () => {
    const repo = makeRepo({ ".gitignore": "*.log\nbuild/\n", "src/a.js": "1", file: "1" });
    repo.write({ "run.log": "1", "build/out": "1" });
    const { tree, baseline } = await watch(repo.root);
    repo.write({ src: null, file: null, "file/mine": "1", ".code-improver/log": "1" });
    fs.symlinkSync("build", repo.path("src"));
    const before = picture(repo.root);
    const paths = ["../x", "/x", ".git/HEAD", ".code-improver/log", "run.log", "build/out", "file", "src/a.js"];
    const report = await tree.restore(baseline, paths, makeFolder().root);
    expect(report.skipped.map(({ path }) => path)).toEqual(paths);
    expect(picture(repo.root)).toEqual(before);
  });
});
