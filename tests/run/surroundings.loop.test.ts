import { readFileSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { bugFixer, bugReviewer, run, scripted } from "../support/cli.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";
import { userState } from "../support/user-state.ts";

async function improve(repo, flags, { reviewer = bugReviewer(), fixer = bugFixer(), ...options } = {}) {
  const result = await run(repo, ["--reviewer", reviewer.spec, "--fixer", fixer.spec, ...flags], options);
  const calls = reviewer.requests().length + fixer.requests().length;
  return { ...result, calls, said: result.notes.join("\n") };
}

const pinningFixer = (pin, files) =>
  scripted(
    ({ findings, write, data }) => {
      for (const [path, text] of Object.entries(data.files)) write(path, text);
      const verdicts = findings.map(({ id }) => ({ id, verdict: "fixed", reason: "Mended.", pins: [data.pin] }));
      return { verdicts, new_files: Object.keys(data.files).filter((path) => path.includes(".test.")) };
    },
    { pin, files },
  );

describe("a check that fails only in the worktree", () => {
  const SOURCE = { ".gitignore": "local/\n*.log\n.env\n", "src/a.js": "BUG\n" };

  it("stops before any agent, names just the ignored files that it needs, and passes with the flags given", async () => {
    const repo = makeRepo(SOURCE);
    repo.write({ ".env": "A=1\n", "local/data": "x", "a.log": "kept", "b.log": "" });
    const before = userState(repo);
    const flags = ["--branch", "--check", "echo overwritten > a.log; test -f .env && test -f local/data"];
    const stopped = await improve(repo, flags);

    expect(stopped).toMatchObject({ halted: "task-failed", calls: 0 });
    expect(stopped.said).toContain("add --link .env --link local,");
    expect([userState(repo), repo.read("a.log")]).toEqual([before, "kept"]);
    expect((await improve(repo, [...flags, "--link", ".env", "--link", "local"])).converged).toBe(true);
  });

  it("names a submodule and the setup that brings it", async () => {
    const repo = makeRepo(SOURCE);
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", makeRepo({ lib: "x" }).root, "third");
    repo.commit();
    const flags = ["--branch", "--check", "test -f third/lib"];
    const stopped = await improve(repo, flags);

    expect(stopped).toMatchObject({ halted: "task-failed", calls: 0 });
    const setup = /--setup '(.*?)'/.exec(stopped.said)[1];
    const env = { GIT_ALLOW_PROTOCOL: "file" };
    expect((await improve(repo, [...flags, "--setup", setup], { env })).converged).toBe(true);
  });

  it("names uncommitted work", async () => {
    const repo = makeRepo({ ...SOURCE, stale: "" });
    repo.write({ "src/new.js": "", stale: null, "other.txt": "" });
    const { said, calls } = await improve(repo, ["--branch", "--check", "test -f src/new.js && test ! -f stale"]);
    expect(calls).toBe(0);
    expect(said).toMatch(/uncommitted work in src\/new.js, stale: add --with-uncommitted/);
  });

  it("does not set such a test aside as a known failure, though another fails in both trees", async () => {
    const tap = 'echo 1..2; echo "not ok 1 - old"; test -f .env || printf "not "; echo "ok 2 - env"; exit 1';
    const repo = makeRepo(SOURCE);
    repo.write({ ".env": "" });
    const { said, calls } = await improve(repo, ["--branch", "--known-failures", "--check", tap]);
    expect([calls, said]).toEqual([0, expect.stringContaining("--link .env")]);
  });

  it("says so when the worktree's place is the cause", async () => {
    const { said, calls } = await improve(makeRepo(SOURCE), ["--branch", "--check", "! pwd | grep -q /worktrees/"]);
    expect([calls, said]).toEqual([0, expect.stringContaining("without --branch")]);
  });

  it("does not blame the worktree for a failure that a copy only words differently", async () => {
    const name = "$(pwd | grep -q /worktrees/ && echo sum || echo crash)";
    const check = `echo 1..1; grep -q OK src/a.js || printf "not "; echo "ok 1 - ${name}"; grep -q OK src/a.js`;
    const fixer = scripted(({ edit }) => edit("src/a.js", "BUG", "OK"));
    expect((await improve(makeRepo(SOURCE), ["--branch", "--check", check], { fixer })).converged).toBe(true);
  });

  it("leaves a check that is red in both trees to the fixer", async () => {
    const repo = makeRepo(SOURCE);
    repo.write({ ".env": "" });
    const fixer = scripted(({ edit }) => edit("src/a.js", "BUG", "OK"));
    expect((await improve(repo, ["--branch", "--check", "grep OK src/a.js"], { fixer })).converged).toBe(true);
  });
});

describe("a runner that watches unless CI is set", () => {
  const watching = (line) => `test -n "$CI" || sleep 60; ${line}`;
  const env = { CI: undefined };

  it("waits once, then has CI=1 in every check and every pin", async () => {
    const outside = makeFolder();
    const repo = makeRepo({ "src/a.js": "BUG\n" });
    const logged = (line) => `echo "CI=$CI" >> ${outside.path("log")}; ${watching(line)}`;
    const fixer = pinningFixer("src/a.test.sh", { "src/a.js": "OK\n", "src/a.test.sh": "grep OK src/a.js\n" });
    const flags = ["--check", logged("true"), "--pin-command", logged("sh {files}"), "--check-timeout", "2"];
    const result = await improve(repo, [...flags, "--require-pins"], { fixer, env });

    expect(result).toMatchObject({ converged: true, fixes_reviewed: 1, said: expect.stringContaining("CI=1") });
    expect(outside.read("log")).toMatch(/^CI=\n(CI=1\n){4,}$/);
  });

  it("does not excuse a hang that a fix brought", async () => {
    const check = `grep -q BUG src/a.js || { ${watching("true")}; }`;
    const flags = ["--check", check, "--check-timeout", "1", "--max-rounds", "1"];
    expect((await improve(makeRepo({ "src/a.js": "BUG\n" }), flags, { env })).converged).toBe(false);
  });
});

describe("a fix that adds a dependency", () => {
  const FILES = { ".gitignore": "installed\n", "src/a.js": "BUG\n", "src/requirements.txt": "one\n" };
  const flags = (setup) => ["--branch", "--setup", setup, "--check", "cmp installed src/requirements.txt"];
  const INSTALL = "cat src/req* > installed";

  it("is checked after the setup has run again, and leaves no worktree", async () => {
    const repo = makeRepo(FILES);
    const fixer = scripted(({ write }) => write("src/a.js", "OK\n") ?? write("src/requirements.txt", "one\ntwo\n"));
    expect(await improve(repo, flags(INSTALL), { fixer })).toMatchObject({ converged: true, fix_rounds: 1 });
    expect(repo.git("worktree", "list").split("\n")).toHaveLength(1);
  });

  it("has the tracked lock file that the setup rewrote for it on the branch, and no other", async () => {
    const repo = makeRepo({ ...FILES, "deps.lock": "one\n", "other/deps.lock": "one\n" });
    const fixer = scripted(({ write }) => write("src/a.js", "OK\n") ?? write("src/requirements.txt", "one\ntwo\n"));
    const setup = "cat src/req* | tee deps.lock other/deps.lock untracked.lock > installed";
    const { branch } = await improve(repo, flags(setup), { fixer });
    expect(repo.git("diff", "--name-only", "HEAD", branch)).toBe("deps.lock\nsrc/a.js\nsrc/requirements.txt");
  });

  it("is rolled back if the setup cannot install it, and the next fixer is told", async () => {
    const fixer = scripted(({ write, call }) => {
      write("src/a.js", "OK\n");
      if (call === 1) write("src/requirements.txt", "typo\n");
    });
    const result = await improve(makeRepo(FILES), flags(`${INSTALL}; ! grep typo installed`), { fixer });
    expect(result).toMatchObject({ converged: true, fix_rounds: 2 });
    expect(fixer.requests()[1].prompt).toMatch(/rolled back because the setup.*typo/s);
  });
});

describe("started in a package's folder", () => {
  const manifest = (test) => JSON.stringify({ scripts: { test } });
  const monorepo = () =>
    makeRepo({
      "package.json": manifest("eslint"),
      "pkg/package.json": manifest("sh verify.sh"),
      "pkg/verify.sh": "grep OK src/a.js\n",
      "pkg/src/a.js": "BUG\n",
    });
  const inPackage = (repo, flags, options) =>
    improve({ root: repo.path("pkg") }, flags, { reviewer: bugReviewer("pkg/src/a.js"), ...options });

  it("says that the checks ran at the root", async () => {
    const { said } = await inPackage(monorepo(), ["--check", "test -d pkg"]);
    expect(said).toMatch(/checks run at the repository's root, not in pkg.*--check-dir pkg/);
  });

  it.each([
    [".", "src/a.test.sh"],
    ["pkg", "pkg/src/a.test.sh"],
  ])("runs checks and pins in --check-dir %s, with the pin named %s", async (folder, pin) => {
    const fixer = pinningFixer(pin, { "pkg/src/a.js": "OK\n", "pkg/src/a.test.sh": "grep OK src/a.js\n" });
    const flags = ["--check-dir", folder, "--check", "test -f verify.sh", "--pin-command", "sh {files}"];
    const result = await inPackage(monorepo(), [...flags, "--require-pins"], { fixer });
    expect(result).toMatchObject({ converged: true, fixes_reviewed: 1, said: expect.not.stringContaining("root") });
    expect(fixer.requests()[0].prompt).toMatch(/run for you afterwards, in "pkg"/);
  });

  it("audits the scripts of the config's check_dir", async () => {
    const repo = monorepo();
    repo.commit({ ".code-improver.yaml": "check: npm test\ncheck_dir: pkg\n" });
    const fixer = scripted(({ write }) => write("pkg/verify.sh", "true\n"));
    const { converged, ledger_path } = await inPackage(repo, ["--scope", "pkg", "--max-rounds", "1"], { fixer });
    expect(converged).toBe(false);
    expect(readFileSync(ledger_path, "utf8")).toContain("pkg/verify.sh:1:weakened-check");
  });

  it.each(["missing", "verify.sh", "../..", "out"])("refuses --check-dir %s", async (folder) => {
    const repo = monorepo();
    symlinkSync(makeFolder().root, repo.path("pkg/out"));
    const result = await inPackage(repo, ["--check", "true", "--check-dir", folder]);
    expect(result).toMatchObject({ exitCode: 2, said: expect.stringContaining("is not a folder in") });
  });

  it("gives the glob from the root for one that was typed from the package", async () => {
    const repo = monorepo();
    expect((await inPackage(repo, ["--scope", "src/**"])).said).toMatch(/matches no file.*try pkg\/src\/\*\*/);
    expect((await inPackage(repo, ["--protect", "verify.sh"])).said).toMatch(/verify.sh.*write pkg\/verify.sh/);
  });
});
