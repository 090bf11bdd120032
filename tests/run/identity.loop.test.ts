import { chmodSync, renameSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { cli, ledgerOf, run, scripted } from "../support/cli.ts";
import { makeRepo } from "../support/repo.ts";

const SOURCE = "one\ntwo\nold BUG\nthree\nfour\nfive\nsix\n";
const ID = "src/a.js:3:logic";

/** Reports each line under src that holds BUG, in other words each time unless `steady`. */
function reviewer(steady = false) {
  return scripted(({ fs, read, findings, call, data }) => {
    const found = fs.readdirSync("src").flatMap((name) =>
      read(`src/${name}`)
        .split("\n")
        .map((text, at) => ({ file: `src/${name}`, line: at + 1, text }))
        .filter(({ text }) => text.includes("BUG")),
    );
    return {
      findings: found.map(({ file, line, text }) => ({
        file,
        line,
        class: "logic",
        severity: "major",
        title: data ? text : `${text}, seen by ${process.pid} in call ${call}`,
        evidence: "Read.",
      })),
      rulings: findings.map(({ id }) => ({ id, ruling: "resolved", reason: "Read." })),
    };
  }, steady).spec;
}

const asks = () =>
  scripted(({ findings }) => ({
    verdicts: findings.map(({ id }) => ({ id, verdict: "needs-decision", reason: "?" })),
  }));
const loop = (repo, fixer = asks(), steady = false) =>
  run(repo, ["--reviewer", reviewer(steady), "--fixer", fixer.spec]);
const addressesIn = (repo) =>
  Object.values(ledgerOf(repo).findings).map(({ id, status, file, line }) => [id, status, `${file}:${line}`]);

async function withWontFix(steady = false) {
  const repo = makeRepo({ "src/a.js": SOURCE });
  await loop(repo, asks(), steady);
  expect((await cli(repo.root, ["decide", ID, "wont-fix", "--reason", "Meant."])).exitCode).toBe(0);
  return repo;
}

describe("a wont-fix", () => {
  it("follows its file through a rename between runs, then one with an edit between series", async () => {
    const repo = await withWontFix();
    renameSync(repo.path("src/a.js"), repo.path('src/é "b".js'));
    expect((await loop(repo)).converged).toBe(true);
    repo.write({ 'src/é "b".js': null, "src/c.js": `zero\n${SOURCE}` });
    expect((await loop(repo)).converged).toBe(true);
    expect(addressesIn(repo)).toEqual([[ID, "wont-fix", "src/c.js:4"]]);
  });

  it("follows a fixer's rename, and the fix that came with it is still watched", async () => {
    const repo = await withWontFix();
    repo.write({ "src/a.js": `${SOURCE}new BUG\n` });
    const renames = scripted(({ findings, read, write, fs }) => {
      write("src/b.js", read("src/a.js").replace("new BUG", "new OK"));
      fs.rmSync("src/a.js");
      return { verdicts: findings.map(({ id }) => ({ id, verdict: "fixed", reason: "." })), new_files: ["src/b.js"] };
    });
    expect((await loop(repo, renames)).converged).toBe(true);
    expect(addressesIn(repo)).toEqual([
      [ID, "wont-fix", "src/b.js:3"],
      ["src/a.js:8:logic", "resolved", "src/b.js:8"],
    ]);
    expect(ledgerOf(repo).findings["src/a.js:8:logic"].trace).toMatchObject({ file: "src/b.js", added: [] });
  });

  it("follows its line into a file that was split off, and hides no copy of it", async () => {
    const repo = await withWontFix();
    repo.write({ "src/a.js": SOURCE.replace("old BUG\n", ""), "src/b.js": "other\nold BUG\n" });
    expect((await loop(repo)).converged).toBe(true);
    repo.write({ "src/c.js": "other\nold BUG\n" });
    await loop(repo);
    expect(addressesIn(repo)).toEqual([
      [ID, "wont-fix", "src/b.js:2"],
      ["src/c.js:2:logic", "parked", "src/c.js:2"],
    ]);
  });

  it("is known again by its code and words after a move that no step saw whole", async () => {
    const repo = await withWontFix(true);
    repo.write({ "src/a.js": null });
    repo.write({ "src/b.js": "" });
    await loop(repo, asks(), true);
    repo.write({ "src/b.js": SOURCE });
    expect((await loop(repo, asks(), true)).converged).toBe(true);
    expect(addressesIn(repo)).toEqual([[ID, "wont-fix", "src/b.js:3"]]);
  });
});

it("keeps a finding resolved when its file gets a new mode or a new name, but not when its fix goes", async () => {
  const repo = makeRepo({ "src/a.js": SOURCE });
  const reports = scripted(({ call, findings }) => ({
    findings: call > 1 ? [] : [{ file: "src/a.js", line: 3, class: "logic", severity: "major", title: "No guard" }],
    rulings: findings.map(({ id }) => ({ id, ruling: "resolved", reason: "Read." })),
  }));
  const guards = scripted(({ edit }) => edit("src/a.js", "two\n", "two\nguard\n"));
  const reopenings = async () => {
    await run(repo, ["--reviewer", reports.spec, "--fixer", guards.spec]);
    return ledgerOf(repo).findings[ID].history.filter(({ event }) => event === "reopened").length;
  };
  expect(await reopenings()).toBe(0);
  chmodSync(repo.path("src/a.js"), 0o755);
  expect(await reopenings()).toBe(0);
  renameSync(repo.path("src/a.js"), repo.path("src/b.js"));
  expect(await reopenings()).toBe(0);
  repo.write({ "src/b.js": SOURCE });
  expect(await reopenings()).toBe(1);
});

it("gives the fixer a blocker on a folder that the scope reaches, and parks one on another", async () => {
  const repo = makeRepo({ "src/a.js": "", "src/deep/b.js": "", "src/gen/c.js": "", "src/logo": "", "docs/a.md": "" });
  const paths = ["src/", "src/deep", "src/gen", "src/logo", "docs"];
  const reports = scripted(
    ({ data }) => ({ findings: data.map((file) => ({ file, class: "design", severity: "major", title: file })) }),
    paths,
  );
  const fixer = asks();
  await run(repo, [
    "--reviewer",
    reports.spec,
    "--fixer",
    fixer.spec,
    "--scope",
    "src/**/*.js",
    "--scope",
    "!src/gen/**",
  ]);
  expect(fixer.requests()[0].findings.map(({ file }) => file)).toEqual(["src", "src/deep"]);
});
