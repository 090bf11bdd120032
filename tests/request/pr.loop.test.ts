import { describe, expect, it } from "vitest";
import { scopeOfChange } from "../../lib/request/targets/pr-scope.ts";
import { bugFixer, bugReviewer, cli, scripted } from "../support/cli.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

function featureBranch(base = "main") {
  const repo = makeRepo({ "src/a.js": "one\n", "lib/b.js": "", "tests/a.test.js": "", "README.md": "" });
  repo.git("branch", "-M", base);
  repo.git("switch", "-qc", "feature/x");
  repo.commit({ "src/a.js": "one\nBUG\n", "README.md": "Changed." });
  return repo;
}

async function pr(root, ...args) {
  const reviewer = bugReviewer();
  const { stdout, exitCode } = await cli(root, [
    "pr",
    "--json",
    "--reviewer",
    reviewer.spec,
    "--fixer",
    bugFixer().spec,
    ...args,
  ]);
  return { ...JSON.parse(stdout), exitCode, request: reviewer.requests()[0] };
}

describe("code-improver pr", () => {
  it.each(["main", "develop", "trunk"])("improves the branch against %s, from any folder", async (base) => {
    const repo = featureBranch(base);
    const result = await pr(repo.path("lib"));
    expect(result).toMatchObject({
      converged: true,
      changed_files: ["src/a.js"],
      request: { scope: ["src/**", "tests/**", "README.md"] },
    });
    expect(result.request.prompt).toContain(`git diff ${repo.git("rev-parse", base)}`);
  });

  it("takes the remote's default branch, whatever its name, unless a base is given", async () => {
    const origin = featureBranch("release");
    origin.git("switch", "-q", "release");
    origin.git("branch", "main", "feature/x");
    const clone = makeFolder();
    clone.git("clone", "-q", origin.root, ".");
    clone.git("switch", "-q", "feature/x");
    expect((await pr(clone.root, "main")).notes[0]).toContain("Nothing to review");
    expect((await pr(clone.root)).request.prompt).toContain("against origin/release");
  });

  it("refuses on the base itself, on an empty diff, an unknown base and a shallow clone, each with the remedy", async () => {
    const repo = featureBranch();
    const refusal = async (root, ...args) => {
      const { exitCode, request, notes } = await pr(root, ...args);
      expect([exitCode, request]).toEqual([2, undefined]);
      return notes[0];
    };
    expect(await refusal(repo.root, "nope")).toMatch(/nope does not exist.*Fetch it/);
    const shallow = makeFolder();
    shallow.git("clone", "-q", "--depth=1", "--no-single-branch", `file://${repo.root}`, ".");
    expect(await refusal(shallow.root, "main")).toMatch(/no merge base in this shallow clone.*--unshallow/);
    repo.git("switch", "-q", "main");
    expect(await refusal(repo.root)).toMatch(/on the base branch.*Switch/);
    repo.git("switch", "-qc", "empty");
    expect(await refusal(repo.root)).toMatch(/Nothing to review.*Commit/);
  });

  it("does not let the fixer's edit out of scope widen the next run's scope", async () => {
    const repo = featureBranch();
    await pr(repo.root, "--fixer", scripted(({ write }) => write("lib/b.js", "strayed")).spec);
    expect(await pr(repo.root)).toMatchObject({ halted: "scope-violation", violations: ["lib/b.js"] });
  });

  it("carries on when the branch's only change is uncommitted and the loop has edited it", async () => {
    const repo = featureBranch();
    repo.git("reset", "-q", "main");
    repo.git("checkout", "README.md");
    await pr(repo.root, "--max-rounds", "1", "--fixer", scripted(({ edit }) => edit("src/a.js", "one", "1")).spec);
    expect((await pr(repo.root)).converged).toBe(true);
  });

  it("does not run a check that only the branch itself names", async () => {
    const repo = featureBranch();
    repo.commit({ ".code-improver.yaml": "check: touch ran\n" });
    expect([(await pr(repo.root)).exitCode, repo.exists("ran")]).toEqual([2, false]);
  });

  it("scopes a package's change to its own test folders and the root's, and a root file to itself", () => {
    const tracked = [
      "test/a.js",
      "pkg/a/tests/deep/x.js",
      "pkg/b/tests/x.js",
      "pkg/a/src/__tests__/x.js",
      "contest/x.js",
    ];
    expect(scopeOfChange(["pkg/a/src/x.js", "pkg/a/src/deep/y.js", "[id].js"], tracked)).toEqual([
      "pkg/a/src/**",
      "pkg/a/tests/**",
      "test/**",
      "\\[id\\].js",
    ]);
  });
});
