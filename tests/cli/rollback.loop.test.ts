import { readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import {
  agents,
  contentsOf,
  flawed,
  hangingRun,
  hasTerminals,
  inTerminal,
  isRunning,
  killedRun,
  MEND,
  privateLedgerOf,
} from "../store/support.ts";
import { cli, ledgerOf, run } from "../support/cli.ts";
import { makeFolder } from "../support/repo.ts";

const rollback = (cwd) => cli(cwd, ["rollback", "--yes"]);

function expectNoState(repo) {
  expect(readdirSync(repo.path(".code-improver")).sort()).toEqual([".gitignore", "log"]);
  expect(repo.exists(".git/code-improver")).toBe(false);
}

describe("code-improver rollback", () => {
  it("warns, and deletes nothing without a yes", async () => {
    const repo = flawed();
    expect(await rollback(repo.root)).toMatchObject({ exitCode: 0, stdout: "Nothing to delete." });
    await run(repo, agents());
    const before = contentsOf(repo.root, { skip: null });
    const piped = await cli(repo.root, ["rollback"], { input: "y\n" });
    expect(piped).toMatchObject({ exitCode: 2, stdout: expect.stringContaining("`code-improver undo` goes with it") });
    expect((await cli(repo.root, ["rollback", "--dry-run", "--yes"])).exitCode).toBe(0);
    if (hasTerminals) expect((await inTerminal(repo.root, ["rollback"], ["n"])).exitCode).toBe(1);
    expect(contentsOf(repo.root, { skip: null })).toEqual(before);
  });

  it("cancels a live run, deletes all state, keeps the log and the source, and prints the count", async () => {
    const repo = flawed();
    const { owner, pids } = await hangingRun(repo, { first: MEND });
    const source = contentsOf(repo.root);
    expect((await rollback(repo.path("src"))).stdout).toMatch(/Deleted 1 ledger, \d state files, 0 worktrees and all/);
    expect([owner.pid, ...pids].filter(isRunning)).toEqual([]);
    expectNoState(repo);
    expect(contentsOf(repo.root)).toEqual(source);
    expect(repo.read(".code-improver/log")).toMatch(/started improve.*rollback deleted 1 ledger/s);
    expect(repo.git("fsck", "--no-dangling")).toBe("");
    expect(await run(repo, agents())).toMatchObject({ converged: true });
  });

  it("removes our worktrees and names their uncommitted work, but no branch and nothing linked in", async () => {
    const repo = flawed({ ".gitignore": "deps\n", "src/a.js": "one\nBUG\nBUG\n", "deps/x.js": "x" });
    const theirs = `${makeFolder().root}/theirs`;
    repo.git("worktree", "add", "--detach", theirs);
    const { branch } = await run(repo, [...agents(), "--branch", "--link", "deps", "--max-rounds", "1"]);
    const worktree = ledgerOf(repo).run.work_root;
    writeFileSync(`${worktree}/notes.txt`, "mine");

    const { stdout, exitCode } = await rollback(worktree);
    expect(exitCode).toBe(0);
    expect(stdout).toContain(`Uncommitted work in ${worktree} is lost: notes.txt\n`);
    expectNoState(repo);
    expect(repo.git("worktree", "list", "--porcelain").match(/(?<=^worktree ).*/gm)).toEqual([repo.root, theirs]);
    expect(repo.git("show", `${branch}:src/a.js`)).toBe("one\nOK\nBUG");
    expect(repo.read("deps/x.js")).toBe("x");
  });

  it.each([
    ["there", () => {}],
    ["deleted by hand", (worktree) => rmSync(worktree, { recursive: true })],
  ])("puts commits made by hand on a branch, with their worktree %s", async (_, then) => {
    const repo = flawed({ "src/a.js": "one\nBUG\nBUG\n" });
    await run(repo, [...agents(), "--branch", "--max-rounds", "1"]);
    const worktree = ledgerOf(repo).run.work_root;
    const branches = () => repo.git("branch", "--list", "--format=%(refname:short)", "code-improver/kept-*");
    expect((await cli(repo.root, ["rollback", "--dry-run"])).stdout).not.toContain("no branch holds");
    writeFileSync(`${worktree}/other.txt`, "mine");
    repo.git("-C", worktree, "commit", "-qam", "By hand");
    then(worktree);
    await cli(repo.root, ["rollback", "--dry-run"]);
    expect(branches()).toBe("");

    const { stdout } = await rollback(repo.root);
    expectNoState(repo);
    expect(repo.git("show", `${branches()}:other.txt`)).toBe("mine");
    expect(stdout).toContain(`get the branch ${branches()}.`);
  });

  it("names untracked work that git is set not to show, and the files that undo moved aside", async () => {
    const repo = flawed({ "src/a.js": "one\nBUG\nBUG\n" });
    repo.git("config", "status.showUntrackedFiles", "no");
    await run(repo, [...agents(`${MEND}; echo new > src/new.js`), "--branch", "--max-rounds", "1"]);
    writeFileSync(`${ledgerOf(repo).run.work_root}/notes.txt`, "mine");
    const warning = async () => (await cli(repo.root, ["rollback", "--dry-run"])).stdout;
    const before = await warning();
    expect(before).toContain("is lost: notes.txt\n");
    expect(before).not.toContain("undo moved");
    await cli(repo.root, ["undo", "--yes"]);
    expect(await warning()).toMatch(/The files that undo moved to \S+aside are lost/);
  });

  it("takes only a run's own files from a folder that the user chose", async () => {
    const repo = flawed({ "lib/x.js": "x" });
    await run(repo, [...agents(), "--out", "runs/shared"]);
    await run(repo, [...agents(), "--out", "runs/own"], { target: "lib" });
    repo.write({ "runs/shared/notes.md": "mine", "runs/own/pull-request.md": "x", "runs/own/changes.patch": "x" });
    await rollback(repo.root);
    expect(readdirSync(repo.path("runs"), { recursive: true }).sort()).toEqual([
      "shared",
      "shared/.gitignore",
      "shared/notes.md",
    ]);
  });

  it("works on damaged state, follows no link and deletes nothing that git tracks", async () => {
    const repo = flawed();
    const pids = await killedRun(repo);
    writeFileSync(privateLedgerOf(repo), "{");
    repo.git("add", "--force", ".code-improver/src/status.md");
    symlinkSync(repo.path("src"), repo.path(".code-improver/linked"));
    symlinkSync(repo.root, repo.path(".code-improver/worktrees"));
    rmSync(repo.path(".git/code-improver/snapshots"), { recursive: true });
    symlinkSync(repo.path("src"), repo.path(".git/code-improver/snapshots"));
    const source = contentsOf(repo.root);

    expect(await rollback(repo.root)).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("which git tracks"),
    });
    expect(pids.filter(isRunning)).toEqual([]);
    expect(contentsOf(repo.root)).toEqual(source);
    expect(readdirSync(repo.path(".code-improver"), { recursive: true }).sort()).toEqual([
      ".gitignore",
      "log",
      "src",
      "src/status.md",
    ]);
  });

  it("leaves alone what the state folder or the store is a link to", async () => {
    const repo = flawed();
    for (const link of [".code-improver", ".git/code-improver"]) symlinkSync(repo.path("src"), repo.path(link));
    const source = contentsOf(repo.root);
    expect(await rollback(repo.root)).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("is a link") });
    expect(contentsOf(repo.root)).toEqual(source);
  });
});
