import { chmodSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { bugFixer, bugReviewer, cli, ledgerOf, run, scripted } from "../support/cli.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

const onBranch = (repo, more = [], fixer = bugFixer(), reviewer = bugReviewer()) =>
  run(repo, ["--branch", "--reviewer", reviewer.spec, "--fixer", fixer.spec, ...more]);
const along = (repo, more = [], fixer = undefined) => onBranch(repo, ["--with-uncommitted", ...more], fixer);
const filesOn = (repo, branch) => repo.git("ls-tree", "-r", "--name-only", branch).split("\n");

describe("--with-uncommitted", () => {
  it.each(["staged", "unstaged"])(
    "commits what git would when files, folders and links trade places, %s",
    async (how) => {
      const repo = makeRepo({ "src/a.js": "BUG\n", "assets/deep/a": "a", "folder/b": "b", file: "c", "run.sh": "" });
      const outside = makeFolder({ "old/d": "outside" });
      symlinkSync(outside.path("old"), repo.path("link"));
      repo.commit();
      renameSync(repo.path("assets"), outside.path("assets"));
      symlinkSync(outside.path("assets"), repo.path("assets"));
      repo.write({ folder: null, file: null, link: null });
      repo.write({ folder: "now a file", "file/e": "now a folder", "link/d": "inside" });
      chmodSync(repo.path("run.sh"), 0o755);
      if (process.platform === "linux") writeFileSync(Buffer.from(repo.path("caf\xe9"), "latin1"), "");
      if (how === "staged") repo.git("add", "-A");

      const { converged, branch } = await along(repo);
      expect([converged, outside.read("assets/deep/a"), outside.read("old/d")]).toEqual([true, "a", "outside"]);
      repo.git("add", "-A");
      expect(repo.git("rev-parse", `${branch}^^{tree}`)).toBe(repo.git("write-tree"));
    },
  );

  it("keeps a file that has left git and is ignored off the branch and out of a review, but takes one added by force", async () => {
    const repo = makeRepo({ "src/a.js": "BUG\n", "config.json": "{}" });
    repo.git("rm", "-q", "--cached", "config.json");
    repo.write({ ".gitignore": "*.json\n", "config.json": "hunter2", "wanted.json": "{}" });
    repo.git("add", "-f", "wanted.json");

    const { branch, notes } = await along(repo);
    expect(filesOn(repo, branch)).toEqual([".gitignore", "src/a.js", "wanted.json"]);
    expect(notes.join()).toContain("not on the branch: config.json.");
    const reviewer = scripted(() => ({ findings: [], rulings: [] }));
    await cli(repo.root, ["review", "--reviewer", reviewer.spec]);
    expect(JSON.stringify(reviewer.requests())).toContain("wanted.json");
    expect(JSON.stringify(reviewer.requests())).not.toContain("hunter2");
  });

  it("refuses a target that would not be on the branch, before it makes one", async () => {
    const repo = makeRepo({ ".gitignore": "src/\n" });
    repo.write({ "src/a.js": "BUG\n", other: "" });
    const result = await along(repo, ["--scope", "**"]);
    expect([result.exitCode, result.notes.join()]).toEqual([2, expect.stringContaining("would not hold src")]);
    expect(repo.git("branch", "--list", "code-improver/*")).toBe("");
  });

  it("names the later work that a series which is carried on does not see", async () => {
    const repo = makeRepo({ "src/a.js": "a BUG\nb BUG\n" });
    const oneAtATime = scripted(({ edit }) => edit("src/a.js", "BUG", "OK"));
    repo.write({ "early.txt": "1" });
    await along(repo, ["--max-rounds", "1"], oneAtATime);
    repo.write({ "late.txt": "2" });
    expect((await along(repo)).notes.join()).toContain("later changes are not on the branch: late.txt. --fresh");
  });
});

describe("--with-uncommitted in the middle of a merge", () => {
  function merging(theirs) {
    const repo = makeRepo({ "src/a.js": "BUG\n", "deploy.yml": "1\n" });
    repo.git("switch", "-qc", "theirs");
    repo.commit(theirs);
    repo.git("switch", "-qc", "mine", "HEAD~");
    repo.commit({ "src/mine.js": "" });
    repo.git("merge", "-q", "--no-commit", "theirs");
    return repo;
  }
  const shown = (repo, branch) => repo.git("diff", "--name-only", `theirs...${branch}`).split("\n");

  it("commits it as a merge, so that a pull request shows none of the colleagues' work", async () => {
    const repo = merging({ "theirs.js": "" });
    expect(shown(repo, (await along(repo)).branch)).toEqual(["src/a.js", "src/mine.js"]);
  });

  it("makes no merge that would take back their change to a protected file", async () => {
    const repo = merging({ "theirs.js": "", "deploy.yml": "2\n" });
    const { branch, notes } = await along(repo, ["--protect", "deploy.yml"]);
    expect(shown(repo, branch)).not.toContain("deploy.yml");
    expect(notes.join()).toContain("Your unfinished merge changes deploy.yml");
  });
});

describe("a round's commit", () => {
  it("builds on no commit in which a fixer put a protected file, and keeps that commit", async () => {
    const repo = makeRepo({ "src/a.js": "BUG\n" });
    const setup = ["--setup", "test -e .env || echo SECRET=1 > .env"];
    const committer = scripted(({ edit, sh }) => {
      edit("src/a.js", "BUG", "OK");
      sh("git add -A && git -c user.name=a -c user.email=a@example.com commit -qm all");
    });
    expect((await onBranch(repo, setup, committer)).halted).toBe("git-state-changed");
    const { branch, notes } = await onBranch(repo, setup);

    expect([repo.git("log", "--oneline", branch, "--", ".env"), repo.git("show", `${branch}:src/a.js`)]).toEqual([
      "",
      "OK",
    ]);
    expect(filesOn(repo, /kept on (\S+),/.exec(notes.join())[1])).toContain(".env");
  });

  it("holds no protected file, though a fixer touched it and it was staged since", async () => {
    const repo = makeRepo({ "src/a.js": "BUG\n" });
    const setup = ["--setup", "test -e .env || echo SECRET=1 > .env"];
    const meddler = scripted(({ write }) => write(".env", "SECRET=2\n"));
    expect((await onBranch(repo, setup, meddler)).halted).toBe("scope-violation");
    await cli(repo.root, ["undo", "--violations", "--yes"]);
    repo.git("-C", ledgerOf(repo).run.work_root, "add", ".env");
    expect(filesOn(repo, (await onBranch(repo, setup)).branch)).toEqual(["src/a.js"]);
  });

  it("holds a link that the fixer put in a folder's place", async () => {
    const repo = makeRepo({ "src/a.js": "BUG\n", "src/old/b.js": "b", "src/new/b.js": "b" });
    const fixer = scripted(({ edit, sh, findings }) => {
      edit("src/a.js", "BUG", "OK");
      sh("rm -r src/old && ln -s new src/old");
      return { verdicts: findings.map(({ id }) => ({ id, verdict: "fixed", reason: "Yes." })), new_files: ["src/old"] };
    });
    expect(filesOn(repo, (await onBranch(repo, [], fixer)).branch)).toEqual(["src/a.js", "src/new/b.js", "src/old"]);
  });

  it("shows a finding's title, and gives none of its orders", async () => {
    const title = "BUG fixes #12 [skip ci] @team";
    const repo = makeRepo({ "src/a.js": `${title}\n` });
    const message = repo.git("log", "-1", "--format=%B", (await onBranch(repo)).branch);
    expect(message).not.toMatch(/#12|\[skip ci|@team/);
    expect(message.replaceAll("\u2060", "")).toContain(title);
  });
});
