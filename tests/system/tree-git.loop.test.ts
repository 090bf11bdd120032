import { chmodSync, existsSync, symlinkSync, utimesSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { makeFolder, makeRepo } from "../support/repo.ts";
import { expectSeenAndUndone, watch } from "./tree-support.ts";

describe("a repository in an unusual state", () => {
  const states = {
    "assume-unchanged": (repo) => repo.git("update-index", "--assume-unchanged", "src/a.txt"),
    "skip-worktree": (repo) => repo.git("update-index", "--skip-worktree", "src/a.txt"),
    "a held index.lock": (repo) => repo.write({ ".git/index.lock": "" }),
    "a detached HEAD": (repo) => repo.git("checkout", "-q", "--detach"),
    "a sparse checkout": (repo) => repo.git("sparse-checkout", "set", "--sparse-index", "src"),
    "an unborn HEAD": (repo) => {
      repo.write({ ".git": null });
      repo.git("init", "-q");
    },
    "SHA-256 objects": (repo) => {
      repo.write({ ".git": null });
      repo.git("init", "-q", "--object-format=sha256");
      repo.commit();
      repo.git("gc", "-q");
    },
    "core.autocrlf": (repo) => {
      repo.git("config", "core.autocrlf", "true");
      repo.commit({ ".gitattributes": "* text=auto ident\n", "src/a.txt": "one\r\n" });
    },
    "a clean filter": (repo) => {
      repo.git("config", "filter.lower.clean", "tr A-Z a-z");
      repo.commit({ ".gitattributes": "*.txt filter=lower\n", "src/a.txt": "ONE\n" });
    },
    "a merge in conflict": (repo) => {
      repo.git("checkout", "-q", "-b", "other");
      repo.commit({ "src/a.txt": "theirs\n" });
      repo.git("checkout", "-q", "main");
      repo.commit({ "src/a.txt": "ours\n" });
      expect(() => repo.git("merge", "other")).toThrow();
    },
  };

  it.each(Object.keys(states))("has its edits seen and undone with %s", async (name) => {
    const repo = makeRepo({ "src/a.txt": "first\n", "docs/b.txt": "b\n" });
    states[name](repo);
    await expectSeenAndUndone(repo.root, () => repo.write({ "src/a.txt": "one\n" }), ["modified src/a.txt"]);
  });

  it("has its edits seen and undone in a linked worktree under the state folder", async () => {
    const repo = makeRepo({ "a.txt": "1" });
    const linked = ".code-improver/worktrees/run";
    repo.write({ ".code-improver/.gitignore": "*\n" });
    repo.git("worktree", "add", "-q", "-b", "run", linked);
    const edit = () => repo.write({ [`${linked}/a.txt`]: "2", [`${linked}/new`]: "1", "a.txt": "elsewhere" });
    await expectSeenAndUndone(repo.path(linked), edit, ["modified a.txt", "added new"]);
  });

  it("can be restored after git gc dropped the objects", async () => {
    const repo = makeRepo();
    repo.write({ draft: "only ever staged" });
    repo.git("add", "draft");
    const object = repo.git("rev-parse", ":draft");
    repo.git("reset", "-q");
    const edit = () => {
      repo.git("gc", "-q", "--prune=now");
      expect(() => repo.git("cat-file", "-e", object)).toThrow();
      repo.write({ draft: null });
    };
    await expectSeenAndUndone(repo.root, edit, ["deleted draft"]);
  });

  it("never has its hooks or its file monitor run", async () => {
    const [repo, outside] = [makeRepo({ a: "1" }), makeFolder()];
    const hook = ".git/hooks/post-index-change";
    repo.write({ [hook]: `#!/bin/sh\ntouch "${outside.path("ran")}"\n` });
    chmodSync(repo.path(hook), 0o755);
    repo.git("config", "core.fsmonitor", repo.path(hook));
    await expectSeenAndUndone(repo.root, () => repo.write({ a: "2" }), ["modified a"]);
    expect(existsSync(outside.path("ran"))).toBe(false);
    repo.git("status");
    expect(existsSync(outside.path("ran"))).toBe(true);
  });
});

describe("repositories inside the tree", () => {
  function withSubmodule() {
    const repo = makeRepo({ ".gitignore": "*.txt\n" });
    const source = makeRepo({ "a.txt": "1", ".gitignore": "*.log\n" });
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", source.root, "sub");
    repo.commit();
    return repo;
  }

  it("sees into a dirty submodule, by the submodule's own rules", async () => {
    const repo = withSubmodule();
    repo.write({ "sub/a.txt": "dirty", "sub/run.log": "1" });
    const edit = () => {
      repo.write({ "sub/a.txt": "2", "sub/new.txt": "1" });
      utimesSync(repo.path("sub/run.log"), 1e9, 1e9);
    };
    const change = await expectSeenAndUndone(repo.root, edit, ["modified sub/a.txt", "added sub/new.txt"]);
    expect(change.ignored).toEqual(["sub/run.log"]);
  });

  it("sees a commit in a submodule", async () => {
    const repo = withSubmodule();
    const { look } = await watch(repo.root);
    repo.git("-C", "sub", "commit", "-q", "--allow-empty", "-m", "Empty");
    expect((await look()).git).toEqual(["HEAD moved in sub"]);
  });

  it("leaves a linked worktree alone, but not a folder that poses as one or whose .git is junk", async () => {
    const repo = makeRepo({ a: "1" });
    repo.git("worktree", "add", "-q", "-b", "theirs", "theirs");
    repo.write({ "junk/.git": "junk", "junk/a": "1" });
    const { look } = await watch(repo.root);
    repo.write({ "theirs/a": "2", "junk/a": "2", "posing/.git": repo.read("theirs/.git"), "posing/a": "1" });
    repo.write({ "own/.git": "gitdir: ../.git/own", ".git/own/gitdir": repo.path("own/.git"), "own/a": "1" });
    expect((await look()).seen).toEqual(["modified junk/a", "added own/a", "added posing/a"]);
  });

  it("sees into a nested repository with no commit, old or new", async () => {
    const repo = makeRepo();
    repo.git("init", "-q", "old");
    repo.write({ "old/a": "1" });
    await expectSeenAndUndone(repo.root, () => repo.write({ "old/a": "2" }), ["modified old/a"]);
    const { look } = await watch(repo.root);
    repo.git("init", "-q", "new");
    repo.write({ "new/b": "1", "old/.git": null });
    expect(await look()).toMatchObject({ seen: ["added new/b"], git: ["the repository in old is gone"] });
  });
});

describe("git's own state", () => {
  const acts = [
    ["stages", (repo) => repo.git("add", "a"), ["the index changed"]],
    ["hides a file", (repo) => repo.git("update-index", "--assume-unchanged", "a"), ["the index changed"]],
    ["commits", (repo) => repo.git("commit", "-qam", "Mine"), ["HEAD moved", "the index changed"]],
    ["commits nothing", (repo) => repo.git("commit", "-q", "--allow-empty", "-m", "Mine"), ["HEAD moved"]],
    ["switches branch", (repo) => repo.git("checkout", "-q", "-b", "other"), ["HEAD moved"]],
    ["stashes", (repo) => repo.git("stash"), ["the stash changed"]],
    ["drops an older stash", (repo) => repo.git("stash", "drop", "stash@{1}"), ["the stash changed"]],
    ["stores a stash", (repo) => repo.git("stash", "store", "stash@{1}"), ["the stash changed"]],
    [
      "sets a worktree's option",
      (repo) => repo.write({ ".git/config.worktree": "[a]\nb" }),
      ["the git config changed"],
    ],
    ["rewrites a hook", (repo) => repo.write({ ".git/own/pre-commit": "exit 0" }), ["the git hooks changed"]],
    ["arms a hook", (repo) => chmodSync(repo.path(".git/own/pre-commit"), 0o755), ["the git hooks changed"]],
    ["links a hook", (repo) => symlinkSync("later", repo.path(".git/own/pre-push")), ["the git hooks changed"]],
    ["sets an option", (repo) => repo.git("config", "alias.st", "status"), ["the git config changed"]],
    ["adds a hook", (repo) => repo.write({ ".git/hooks/pre-commit": "true" }), ["the git hooks changed"]],
    ["adds a hook elsewhere", (repo) => repo.write({ ".git/own/pre-push": "true" }), ["the git hooks changed"]],
  ];

  function withEarlierWork() {
    const repo = makeRepo({ a: "1", b: "1" });
    repo.git("config", "core.hooksPath", ".git/own");
    for (const text of ["first", "second"]) {
      repo.write({ a: text });
      repo.git("stash");
    }
    repo.write({ a: "unstaged", ".git/own/pre-commit": "exit 1" });
    return repo;
  }

  it.each(acts)("tells when an agent %s", async (_name, act, phrases) => {
    const repo = withEarlierWork();
    const { look } = await watch(repo.root);
    act(repo);
    expect((await look()).git).toEqual(phrases);
  });

  it.each([
    '[branch "x"]\n  [alias]\nst = status\n',
    '[branch "x"] [alias]\nst = status\n',
    '[alias] # [branch "x"]\nst = status\n',
  ])("tells when an option hides by a branch's section: %j", async (text) => {
    const repo = makeRepo();
    const { look } = await watch(repo.root);
    repo.write({ ".git/config": repo.read(".git/config") + text });
    expect(repo.git("config", "alias.st")).toBe("status");
    expect((await look()).git).toEqual(["the git config changed"]);
  });

  it("tells when a packed branch is moved", async () => {
    const repo = makeRepo();
    repo.commit();
    repo.git("pack-refs", "--all");
    const { look } = await watch(repo.root);
    const [now, earlier] = ["HEAD", "HEAD~"].map((name) => repo.git("rev-parse", name));
    repo.write({ ".git/packed-refs": repo.read(".git/packed-refs").replace(now, earlier) });
    expect((await look()).git).toEqual(["HEAD moved"]);
  });

  it("raises no alarm over a touch, a status, a fetch, a gc, or a new branch or worktree", async () => {
    const repo = withEarlierWork();
    repo.git("remote", "add", "origin", makeRepo({ theirs: "1" }).root);
    const { baseline, look } = await watch(repo.root);
    utimesSync(repo.path("b"), 1e9, 1e9);
    repo.git("status");
    repo.git("fetch", "-q");
    repo.write({ ".git/own/update.sample": "true" });
    repo.git("worktree", "add", "-q", "--track", "-b", "run", ".code-improver/worktrees/run", "origin/main");
    repo.git("worktree", "add", "-q", "-b", "theirs", "trees/theirs");
    repo.git("gc", "-q", "--prune=now");
    expect((await look()).snapshot).toEqual(baseline);
  });
});
