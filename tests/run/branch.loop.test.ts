import { symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { bugFixer, bugReviewer, ledgerOf, run, scripted } from "../support/cli.ts";
import { makeRepo } from "../support/repo.ts";
import { userState } from "../support/user-state.ts";

function dirtyRepo() {
  const repo = makeRepo({
    ".gitignore": "deps/\nbuilt\n",
    "src/a.js": "a BUG\nb BUG\n",
    "src/gone.js": "x",
    "notes.txt": "committed\n",
  });
  repo.write({ "notes.txt": "staged\n" });
  repo.git("add", "notes.txt");
  repo.write({ "src/new.js": "untracked\n", "src/gone.js": null, ".env": "SECRET=1\n", "deps/tool": "x" });
  return repo;
}

const onBranch = (repo, fixer, ...more) =>
  run(repo, ["--branch", "--reviewer", bugReviewer().spec, "--fixer", fixer.spec, ...more]);
const oneAtATime = () => scripted(({ edit }) => edit("src/a.js", "BUG", "OK"));

describe("--branch", () => {
  it("commits each round on a branch stacked on the last, and names the work it left behind", async () => {
    const repo = dirtyRepo();
    const before = userState(repo);
    const result = await onBranch(repo, oneAtATime());

    expect(result).toMatchObject({
      converged: true,
      branch: expect.stringMatching(/^code-improver\/src-\w+\/round-2$/),
    });
    expect(userState(repo)).toEqual(before);
    expect(repo.git("show", `${result.branch}:src/a.js`)).toBe("a OK\nb OK");
    expect(repo.git("rev-parse", `${result.branch}^`, `${result.branch}^^`)).toBe(
      repo.git("rev-parse", result.branch.replace(/2$/, "1"), "HEAD"),
    );
    expect(repo.git("log", "-1", "--format=%B", result.branch)).toBe(
      "Address 1 finding in src\n\n- src/a.js:2:logic (major, fixed): b BUG",
    );
    expect(result.notes[0]).toMatch(/left behind.*notes.txt.*src\/new.js/);
    expect(repo.git("worktree", "list").split("\n")).toHaveLength(1);
  });

  it("takes uncommitted work along when asked, but never a protected file", async () => {
    const repo = dirtyRepo();
    const before = userState(repo);
    const { branch } = await onBranch(repo, bugFixer(), "--with-uncommitted");
    expect(repo.git("ls-tree", "-r", "--name-only", branch).split("\n")).toEqual([
      ".gitignore",
      "notes.txt",
      "src/a.js",
      "src/new.js",
    ]);
    expect([repo.git("show", `${branch}:notes.txt`), userState(repo)]).toEqual(["staged", before]);
  });

  it("lets the user keep typing and committing", async () => {
    const repo = dirtyRepo();
    const typist = scripted(({ write, edit, sh, data }) => {
      write(`${data}/typed.txt`, "meanwhile");
      sh(`git -C ${data} commit -qm mine`);
      edit("src/a.js", /BUG/g, "OK");
    }, repo.root);
    expect(await onBranch(repo, typist)).toMatchObject({ converged: true, changed_files: ["src/a.js"] });
  });

  it("rolls back a round that turns the checks red, and tells the next fixer why", async () => {
    const repo = dirtyRepo();
    const fixer = scripted(({ edit, write, call }) => {
      edit("src/a.js", /BUG/g, "OK");
      if (call === 1) write("src/broken.js", "x");
    });
    const check = "test -f deps/tool && test -f built && ! ls src/broken.js";
    const result = await onBranch(repo, fixer, "--check", check, "--link", "deps", "--setup", "touch built");

    expect(result).toMatchObject({ converged: true, fix_rounds: 2, changed_files: ["src/a.js"] });
    expect(fixer.requests()[1].prompt).toMatch(/rolled back because it broke.*src\/broken.js/);
    expect(repo.git("diff", "--name-only", "HEAD", result.branch)).toBe("src/a.js");
    expect([repo.git("rev-list", "--count", `HEAD..${result.branch}`), repo.read("deps/tool")]).toEqual(["1", "x"]);
    expect(repo.read(".code-improver/src/fixes-round-1-rolled-back-1.diff")).toContain("src/broken.js");
  });

  it.each([
    ["capped", oneAtATime, ["--max-rounds", "1"]],
    [
      "escalation",
      () =>
        scripted(({ findings }) => ({
          verdicts: findings.map(({ id }) => ({ id, verdict: "needs-decision", reason: "Yours." })),
        })),
      [],
    ],
    ["halted", () => scripted(({ write }) => write("notes.txt", "strayed")), []],
    ["halted", bugFixer, ["--setup", "exit 3"]],
  ])("leaves the user's branch, index and files as they were when it ends as %s", async (outcome, fixer, args) => {
    const repo = dirtyRepo();
    const before = userState(repo);
    expect([(await onBranch(repo, fixer(), ...args)).outcome, userState(repo)]).toEqual([outcome, before]);
  });

  it("carries a series on from its last commit, even when its worktree was deleted, and only on a branch", async () => {
    const repo = dirtyRepo();
    await onBranch(repo, oneAtATime(), "--max-rounds", "1");
    repo.write({ [ledgerOf(repo).series.branch.worktree]: null });
    expect((await run(repo, ["--reviewer", "command:x", "--fixer", "command:x"])).notes[0]).toContain(
      "Carry on with --branch",
    );
    const result = await onBranch(repo, oneAtATime());
    expect([result.converged, result.fix_rounds, repo.git("rev-list", "--count", `HEAD..${result.branch}`)]).toEqual([
      true,
      1,
      "2",
    ]);
  });

  const asks = () =>
    scripted(({ findings }) => ({
      verdicts: findings.map(({ id }) => ({ id, verdict: "needs-decision", reason: "Yours." })),
    }));

  it.each(["edited", "committed"])("keeps what the user %s in the worktree between runs", async (how) => {
    const repo = dirtyRepo();
    const args = ["--branch", "--reviewer", bugReviewer().spec, "--fixer", asks().spec];
    await run(repo, args);
    expect((await run(repo, args)).rounds_run).toBe(0);
    const { worktree } = ledgerOf(repo).series.branch;
    repo.write({ [`${worktree}/src/a.js`]: "by hand\n", [`${worktree}/helper.js`]: "new\n" });
    if (how === "committed")
      for (const step of [
        ["add", "-A"],
        ["commit", "-qm", "Mine"],
      ])
        repo.git("-C", worktree, ...step);
    repo.git("commit", "-qm", "Meanwhile");

    const { converged, branch, notes } = await run(repo, args);
    expect([converged, repo.git("show", `${branch}:src/a.js`, `${branch}:helper.js`)]).toEqual([true, "by hand\nnew"]);
    expect(notes[0]).toContain("Your HEAD has moved");
  });

  it("keeps a converged worktree that holds a protected file of the user's", async () => {
    const repo = dirtyRepo();
    await onBranch(repo, oneAtATime(), "--max-rounds", "1");
    const secret = `${ledgerOf(repo).series.branch.worktree}/.env.local`;
    repo.write({ [secret]: "KEY=1" });
    const { converged, branch } = await onBranch(repo, oneAtATime());
    expect([converged, repo.read(secret), repo.git("diff", "--name-only", "HEAD", branch)]).toEqual([
      true,
      "KEY=1",
      "src/a.js",
    ]);
  });

  it("commits what a check generates in scope, but neither its report nor what the setup wrote", async () => {
    const repo = dirtyRepo();
    const { branch } = await onBranch(
      repo,
      bugFixer(),
      "--setup",
      "echo more >> notes.txt",
      "--check",
      "touch src/snapshot report.xml",
    );
    expect(repo.git("diff", "--name-only", "HEAD", branch)).toBe("src/a.js\nsrc/snapshot");
  });

  it("points a linked workspace package at the branch's code, and refuses an editable install", async () => {
    const repo = makeRepo({ ".gitignore": "node_modules/\n.venv/\n", "src/a.js": "BUG\n" });
    repo.write({ "node_modules/.keep": "", ".venv/lib/python3/site-packages/own.pth": repo.path("src") });
    symlinkSync("../src", repo.path("node_modules/own"));
    expect(
      (await onBranch(repo, oneAtATime(), "--link", "node_modules", "--check", "grep OK node_modules/own/a.js"))
        .converged,
    ).toBe(true);
    expect((await onBranch(repo, bugFixer(), "--link", ".venv")).notes[0]).toMatch(/editable install.*--setup/);
  });

  it("loses nothing when the push fails", async () => {
    const repo = dirtyRepo();
    repo.git("remote", "add", "origin", repo.path("no-such-remote"));
    const result = await onBranch(repo, bugFixer(), "--open-pr");
    expect(result).toMatchObject({
      converged: true,
      pull_request: null,
      notes: expect.arrayContaining([expect.stringContaining(`git push origin ${result.branch}`)]),
    });
    expect(repo.git("show", `${result.branch}:src/a.js`)).toBe("a OK\nb OK");
  });
});
