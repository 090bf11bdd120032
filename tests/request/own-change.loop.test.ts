import { utimesSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { baseOfChange, resolveBase } from "../../lib/request/targets/base.ts";
import { cli, scripted } from "../support/cli.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

/** A clone whose `origin/main` and `main` lack a colleague's commit, which the remote `parent` has. */
function laggingFork(parent = "upstream") {
  const project = makeRepo({ "src/a.js": "one\n", "billing/b.js": "old\n" });
  const repo = makeFolder();
  repo.git("clone", "-q", "--template=", project.root, ".");
  project.commit({ "billing/b.js": "theirs\n", "billing/new.js": "theirs\n" }, "A colleague's work");
  repo.git("remote", "add", "-f", parent, project.root);
  return { repo, project };
}

function withWork(repo, ...start) {
  repo.git("switch", "-qc", "work", ...start);
  repo.commit({ "src/a.js": "mine\n" }, "My work");
  return repo;
}

async function ask(repo, command, ...args) {
  const reviewer = scripted(() => ({ findings: [], rulings: [] }));
  const fixer = command === "pr" ? ["--fixer", "command:true"] : [];
  const { stdout } = await cli(repo.root, [command, "--json", "--reviewer", reviewer.spec, ...fixer, ...args]);
  const { notes } = JSON.parse(stdout);
  return { notes: notes.join("\n"), ...reviewer.requests()[0] };
}

describe("the base of a change", () => {
  const measured = async (repo, named) => (await baseOfChange(repo.root, named)).ref;

  it.each([undefined, "main", "origin/main"])("is the parent's branch where the fork's %s lags", async (named) => {
    const repo = withWork(laggingFork().repo, "--no-track", "upstream/main");
    expect([await measured(repo, named), (await resolveBase(repo.root, named)).ref]).toEqual([
      "upstream/main",
      "upstream/main",
    ]);
  });

  it("is what a stale local branch tracks, but a commit or a tag stands for itself", async () => {
    const { repo } = laggingFork("parent");
    repo.git("fetch", "-q", "origin");
    repo.git("tag", "v1", "main");
    withWork(repo, "origin/main");
    const old = repo.git("rev-parse", "main");
    expect(await Promise.all(["main", "v1", old].map((named) => measured(repo, named)))).toEqual([
      "origin/main",
      "v1",
      old,
    ]);
  });

  it("is what the branch tracks on any remote, though that earns no trust", async () => {
    const repo = withWork(laggingFork("parent").repo, "parent/main");
    expect([await measured(repo), (await resolveBase(repo.root)).ref]).toEqual(["parent/main", "origin/main"]);
  });

  it("is neither someone's main that is checked out to be reviewed, nor the branch's own pushed copy", async () => {
    const { repo } = laggingFork("someone");
    repo.git("switch", "-qc", "theirs", "someone/main");
    expect(await measured(repo)).toBe("origin/main");
    repo.git("update-ref", "refs/remotes/origin/develop", "HEAD");
    repo.git("switch", "-q", "develop");
    repo.commit({ "src/a.js": "mine\n" });
    expect(await measured(repo)).toBe("origin/main");
  });

  it("stays with a fork that has gone its own way", async () => {
    const { repo } = laggingFork();
    repo.commit({ "fork.txt": "" });
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD");
    expect(await baseOfChange(withWork(repo).root, undefined)).toMatchObject({ ref: "origin/main", notes: [] });
  });
});

describe.each(["pr", "review"])("%s", (command) => {
  const expectOnlyMine = ({ prompt, scope }) => {
    expect(prompt).toContain("Changed files: src/a.js");
    expect(prompt).not.toMatch(/billing|colleague/);
    if (command === "pr") expect(scope).toEqual(["src/**"]);
  };

  it("leaves out what a lagging fork lacks, and says so", async () => {
    const asked = await ask(withWork(laggingFork().repo, "upstream/main"), command);
    expectOnlyMine(asked);
    expect(asked.notes).toContain("origin/main is behind upstream/main");
  });

  it("leaves out what a merge brings that is resolved but not committed", async () => {
    const { repo, project } = laggingFork("other");
    project.commit({ "src/a.js": "conflicting\n", "billing/.env": "" });
    withWork(repo).git("fetch", "-q", "origin");
    expect(() => repo.git("merge", "origin/main")).toThrow();
    repo.write({ "src/a.js": "resolved\n" });
    repo.git("add", "src/a.js");
    utimesSync(repo.path("billing/b.js"), 1, 1);
    const asked = await ask(repo, command);
    expectOnlyMine(asked);
    expect(asked.notes).toContain("A merge is not committed yet");
  });
});

describe("pr, with new files that git does not track", () => {
  function withNewFiles() {
    const repo = withWork(makeRepo({ "src/a.js": "", ".gitignore": "built/\n" }));
    repo.write({ "api/new.js": "new\n", "built/x.js": "", "private/.env": "" });
    repo.git("init", "-q", "--template=", "nested");
    return repo;
  }

  it("includes them, unless they are ignored, protected or a repository", async () => {
    const { scope, prompt } = await ask(withNewFiles(), "pr");
    expect(scope).toEqual(["api/**", "src/**"]);
    expect(prompt).toMatch(/does not show.*api\/new\.js/);
  });

  it("counts them on a branch only if they are taken along", async () => {
    const left = await ask(withNewFiles(), "pr", "--branch");
    expect([left.scope, left.notes]).toEqual([["src/**"], expect.stringMatching(/left behind.*api\/new\.js/)]);
    expect((await ask(withNewFiles(), "pr", "--branch", "--with-uncommitted")).scope).toEqual(["api/**", "src/**"]);
  });

  it("still counts one that a check keeps rewriting", async () => {
    const repo = makeRepo({ "src/a.js": "" });
    repo.git("switch", "-qc", "work");
    repo.write({ "api/new.js": "new\n" });
    const again = () => ask(repo, "pr", "--check", "echo $$ > api/new.js; echo $$ > api/stamp");
    await again();
    expect((await again()).prompt).toContain("Changed files: api/new.js, api/stamp");
  });

  it("does not widen the scope to what the loop itself created", async () => {
    const repo = withWork(makeRepo({ "src/a.js": "" }));
    const reviewer = scripted(() => ({ findings: [{ file: "src/a.js", line: 1, severity: "major", title: "Bad" }] }));
    const strays = scripted(({ write }) => write("ops/stray.js", ""));
    const args = ["pr", "--json", "--reviewer", reviewer.spec, "--fixer", strays.spec];
    args.push("--check", "mkdir -p cover && echo $$ > cover/out");
    await cli(repo.root, [...args, "--out", "books"]);
    const { stdout } = await cli(repo.root, [...args, "--out", "books"]);
    expect(JSON.parse(stdout)).toMatchObject({ halted: "scope-violation", violations: ["ops/stray.js"] });
    expect(JSON.parse(repo.read("books/ledger.json")).run.settings.scope).toEqual(["src/**"]);
  });
});
