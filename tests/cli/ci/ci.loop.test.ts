import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, readlinkSync, statSync, symlinkSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { bugReviewer, cli, run, scripted } from "../../support/cli.ts";
import { makeFolder, makeRepo } from "../../support/repo.ts";
import { cloneOf, hesitantFixer } from "./machines.ts";

const FILES = { "src/a.js": "one BUG\ntwo\nthree HARD BUG\n", "other.txt": "other\n", ".gitignore": "ignored\n" };

async function artifactOf(repo) {
  const folder = makeFolder({}, "artifact-");
  expect(await cli(repo.root, ["report", "--artifact", folder.root])).toMatchObject({ exitCode: 0 });
  return folder;
}

describe("resuming an escalation on another machine", () => {
  const repo = makeRepo(FILES);
  const [reviewer, fixer] = [bugReviewer(), hesitantFixer()];
  // The check leaves a file behind that differs on every machine.
  const flags = ["--reviewer", reviewer.spec, "--fixer", fixer.spec, "--check", "pwd > coverage.txt"];
  const resume = (clone, from, ...more) => run(clone, [...flags, "--resume-from", from.root, ...more]);
  let artifact: ReturnType<typeof makeFolder>;

  function copyOfArtifact(into = makeFolder()) {
    cpSync(artifact.root, into.root, { recursive: true });
    return into;
  }

  /** The artifact with another patch, which its manifest and, for `paths`, its ledger vouch for. */
  function withPatch(patch, paths) {
    const copy = copyOfArtifact();
    const [ledger, manifest] = ["ledger.json", "artifact.json"].map((name) => JSON.parse(copy.read(name)));
    ledger.series.changed = paths.map((path) => ({ path, status: "added" }));
    manifest.patch_sha256 = createHash("sha256").update(patch).digest("hex");
    copy.write({
      "change.patch": patch,
      "ledger.json": JSON.stringify(ledger),
      "artifact.json": JSON.stringify(manifest),
    });
    return copy;
  }
  const adding = (path) =>
    withPatch(
      `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`,
      [path],
    );

  beforeAll(async () => {
    expect(await run(repo, flags)).toMatchObject({ exitCode: 3 });
    artifact = await artifactOf(repo);
  });

  it("holds the ledger, a patch that git applies and its base commit, and no hidden file", () => {
    expect(JSON.parse(artifact.read("artifact.json")).base_commit).toBe(repo.git("rev-parse", "HEAD"));
    expect(readdirSync(artifact.root).filter((name) => name.startsWith("."))).toEqual([]);
    const clone = cloneOf(repo);
    clone.git("apply", artifact.path("change.patch"));
    expect(clone.git("status", "--porcelain")).toBe("M src/a.js");
    expect(clone.read("src/a.js")).toBe(repo.read("src/a.js"));
  });

  it("repeats it unanswered with no review, and on a third machine converges with the decision", async () => {
    const calls = reviewer.requests().length;
    const second = cloneOf(repo);
    cpSync(artifact.root, second.path("downloaded"), { recursive: true });
    expect(await resume(second, { root: "downloaded" })).toMatchObject({ exitCode: 3, changed_files: ["src/a.js"] });
    expect(reviewer.requests()).toHaveLength(calls);

    const third = cloneOf(repo);
    const result = await resume(third, await artifactOf(second), "--decision", "Change it.");
    expect(result).toMatchObject({ exitCode: 0, changed_files: ["src/a.js"], fixes_reviewed: 2 });
    expect(third.read("src/a.js")).toBe("one OK\ntwo\nthree HARD OK\n");

    const last = await artifactOf(third);
    expect(last.read("change.patch")).toMatch(/\+one OK[\s\S]*\+three HARD OK/);
    expect(JSON.parse(last.read("report.json")).rounds[0].fix.diff).toContain("+one OK");
    const fourth = cloneOf(repo);
    expect(await resume(fourth, last)).toMatchObject({ exitCode: 0, changed_files: ["src/a.js"] });
  });

  it("pays for a review when the code is not the same", async () => {
    const clone = cloneOf(repo);
    clone.write({ "src/new.js": "new\n" });
    expect(await resume(clone, artifact)).toMatchObject({ exitCode: 3, rounds_run: 1 });
  });

  it("carries on in a worktree with --branch, and leaves the checkout alone", async () => {
    const clone = cloneOf(repo);
    const result = await resume(clone, artifact, "--branch", "--decision", "Change it.");
    expect(result).toMatchObject({ exitCode: 0, changed_files: ["src/a.js"] });
    expect(clone.git("show", `${result.branch}:src/a.js`)).toBe("one OK\ntwo\nthree HARD OK");
    expect(clone.git("status", "--porcelain")).toBe("");
  });

  it("keeps the ledger of a runner that is used again", async () => {
    const clone = cloneOf(repo);
    const first = await resume(clone, artifact);
    expect((await resume(clone, artifact)).notes[0]).toContain("resumed here already");
    clone.git("checkout", ".");
    expect(await resume(clone, artifact)).toMatchObject({ exitCode: 3, rounds_run: 0 });
    expect(clone.read(`.code-improver/src/earlier/${first.run_id}/ledger.json`)).toContain(first.run_id);
  });

  it("runs no command of the artifact's, and writes to no place that it names", async () => {
    const [clone, elsewhere, copy] = [cloneOf(repo), makeFolder({ "kept/file": "" }), copyOfArtifact()];
    const ledger = JSON.parse(copy.read("ledger.json"));
    const command = `touch ${elsewhere.path("ran")}`;
    const { run: forged, series } = ledger;
    Object.assign(forged, {
      repo_root: elsewhere.root,
      work_root: elsewhere.root,
      out_dir: elsewhere.root,
      id: "../../x",
    });
    Object.assign(forged.settings, { reviewers: [{ kind: "command", command }], fixer: { kind: "command", command } });
    forged.settings.checks.commands = [command];
    series.checks = [{ command, once_red: true, known_failures: null }];
    series.branch = {
      worktree: elsewhere.path("kept"),
      base_commit: "",
      base_branch: null,
      commits: [],
      pull_request: null,
    };
    copy.write({ "ledger.json": JSON.stringify(ledger) });

    const result = await resume(clone, copy, "--decision", "Change it.");
    expect(result).toMatchObject({ exitCode: 0, out_dir: clone.path(".code-improver/src") });
    expect(readdirSync(elsewhere.root, { recursive: true })).toEqual(["kept", "kept/file"]);
  });

  it("writes a new artifact over a downloaded one without following its links", async () => {
    const [copy, elsewhere] = [copyOfArtifact(), makeFolder({ file: "mine" })];
    copy.write({ "report.html": null });
    symlinkSync(elsewhere.path("file"), copy.path("report.html"));
    await cli(repo.root, ["report", "--artifact", copy.root]);
    expect(copy.read("report.html")).toMatch(/^<!doctype/);
    expect(elsewhere.read("file")).toBe("mine");
  });

  const damaged = (files) => {
    const copy = copyOfArtifact();
    copy.write(files);
    return copy;
  };
  const RENAME =
    "diff --git a/other.txt b/src/b.js\nsimilarity index 100%\nrename from other.txt\nrename to src/b.js\n";
  it.each([
    ["another commit", (clone) => clone.commit() ?? artifact, "Check out "],
    ["a patch cut short", () => damaged({ "change.patch": "diff" }), "changed or cut short"],
    ["no ledger", () => damaged({ "ledger.json": null }), "it has no file ledger.json"],
    ["a patch that leaves the repository", () => adding("../outside"), "outside the working tree"],
    ["a git hook", () => adding(".git/hooks/pre-commit"), "outside the working tree"],
    ["a protected file", () => adding(".code-improver.yaml"), "protected"],
    ["an ignored file", () => adding("ignored/tool"), "ignored"],
    ["a rename from a file that the ledger omits", () => withPatch(RENAME, ["src/b.js"]), "does not: other.txt"],
    ["a patch that does not apply", () => adding("other.txt"), "does not apply"],
  ])("refuses %s and changes nothing", async (_, given, words) => {
    const clone = cloneOf(repo);
    const result = await resume(clone, given(clone));
    expect(result).toMatchObject({ exitCode: 2, halted: "bad-input", notes: [expect.stringContaining(words)] });
    expect(clone.git("status", "--porcelain", "--ignored")).toBe("");
  });
});

describe("what an artifact carries", () => {
  it("repeats a pr's escalation without a review, in a checkout of another name", async () => {
    const repo = makeRepo({ "src/a.js": "one\n" });
    repo.git("checkout", "-qb", "feature");
    repo.commit(FILES);
    const reviewer = bugReviewer();
    const words = ["pr", "main", "--reviewer", reviewer.spec, "--fixer", hesitantFixer().spec];
    expect(await cli(repo.root, words)).toMatchObject({ exitCode: 3 });
    const calls = reviewer.requests().length;
    const clone = cloneOf(repo);
    expect(await cli(clone.root, [...words, "--resume-from", (await artifactOf(repo)).root])).toMatchObject({
      exitCode: 3,
    });
    expect(reviewer.requests()).toHaveLength(calls);
    expect(clone.read("src/a.js")).toContain("one OK");
  });

  it("keeps a violation standing, and leaves a protected file's content behind", async () => {
    const repo = makeRepo(FILES);
    const fixer = scripted(({ edit, write }) => {
      edit("other.txt", "other", "strayed");
      write("src/.env", "KEY=hunter2");
    });
    const flags = ["--reviewer", bugReviewer().spec, "--fixer", fixer.spec];
    expect(await run(repo, flags)).toMatchObject({ violations: ["other.txt", "src/.env"] });
    const artifact = await artifactOf(repo);
    for (const name of readdirSync(artifact.root)) expect(artifact.read(name)).not.toContain("hunter2");

    const result = await run(cloneOf(repo), [...flags, "--resume-from", artifact.root]);
    expect(result).toMatchObject({ halted: "scope-violation", violations: ["other.txt"], rounds_run: 0 });
    expect(result.notes.join()).toContain("The patch lacks the changes to src/.env");
  });

  it("keeps a weakened test weakened", async () => {
    const repo = makeRepo({
      "src/a.js": "exports.one = 2;\n",
      "src/a.test.js": 'require("node:assert").equal(require("./a.js").one, 1);\n',
    });
    const reviewer = scripted(() => ({ findings: [] }));
    const fixer = scripted(({ findings, write }) => {
      write("src/a.test.js", "// Nothing to see.\n");
      return { verdicts: findings.map(({ id }) => ({ id, verdict: "fixed", reason: "Green now." })) };
    });
    const flags = [
      "--reviewer",
      reviewer.spec,
      "--fixer",
      fixer.spec,
      "--check",
      "node src/a.test.js",
      "--max-rounds",
      "1",
    ];
    const weakened = { converged: false, open_blocking: [{ id: expect.stringContaining("weakened-test") }] };
    expect(await run(repo, flags)).toMatchObject(weakened);
    const from = ["--resume-from", (await artifactOf(repo)).root];
    expect(await run(cloneOf(repo), [...flags, ...from])).toMatchObject({ ...weakened, rounds_run: 2 });
  });

  it("carries binary files, modes, links, deletions and CRLF byte for byte", async () => {
    const repo = makeRepo({
      "src/a.js": "one BUG\n",
      "src/gone.js": "gone\n",
      ".gitattributes": "*.js text eol=crlf\n",
    });
    const [first, second] = [cloneOf(repo), cloneOf(repo)];
    const fixer = scripted(({ edit, write, fs }) => {
      edit("src/a.js", "BUG", "OK  ");
      write("src/naïve [1].bin", Buffer.of(0, 255, 13, 10));
      fs.chmodSync("src/naïve [1].bin", 0o755);
      fs.symlinkSync("a.js", "src/link");
      fs.rmSync("src/gone.js");
    });
    const flags = ["--reviewer", bugReviewer().spec, "--fixer", fixer.spec];
    const { changed_files } = await run(first, flags);
    expect(changed_files).toHaveLength(4);
    const result = await run(second, [...flags, "--resume-from", (await artifactOf(first)).root]);
    expect(result).toMatchObject({ exitCode: 0, fix_rounds: 0, changed_files });
    expect(second.read("src/a.js")).toBe("one OK  \r\n");
    expect([...readFileSync(second.path("src/naïve [1].bin"))]).toEqual([0, 255, 13, 10]);
    expect(statSync(second.path("src/naïve [1].bin")).mode & 0o100).toBe(0o100);
    expect(readlinkSync(second.path("src/link"))).toBe("a.js");
    expect(second.exists("src/gone.js")).toBe(false);
  });
});
