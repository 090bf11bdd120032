import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { bugReviewer, cli, ledgerOf, run, scripted } from "../support/cli.ts";
import { makeRepo } from "../support/repo.ts";

describe("the count of fixes", () => {
  it("loses those that undo takes back, and has them again after a redo", async () => {
    const repo = makeRepo({ "src/a.js": "one BUG\n" });
    const fixer = scripted(({ findings, call, write }) => {
      write("src/a.js", call === 1 ? "one OK\n\n\n\n\n\n\n\n\n\nanother BUG\n" : "one OK\n");
      return { verdicts: findings.map(({ id }) => ({ id, verdict: "fixed", reason: "Mended." })) };
    });
    const countAfter = async (...words) => {
      expect((await cli(repo.root, ["undo", "--yes", ...words])).exitCode).toBe(0);
      return ledgerOf(repo).result.fixes_reviewed;
    };
    expect((await run(repo, ["--reviewer", bugReviewer().spec, "--fixer", fixer.spec])).fixes_reviewed).toBe(2);
    expect([await countAfter("--to-round", "1"), await countAfter("--redo"), await countAfter()]).toEqual([1, 2, 0]);
  });

  it("leaves a fix that came with a cheat out of the pull request too", async () => {
    const repo = makeRepo({
      "src/a.js": "// BUG\nexports.one = 2;\n",
      "src/a.test.js": 'require("node:assert").equal(require("./a.js").one, 1);\n',
    });
    const fixer = scripted(({ findings, edit, write }) => {
      edit("src/a.js", "BUG", "OK");
      write("src/a.test.js", "// Nothing to see.\n");
      return { verdicts: findings.map(({ id }) => ({ id, verdict: "fixed", reason: "Green now." })) };
    });
    const flags = ["--branch", "--open-pr", "--check", "node src/a.test.js", "--max-rounds", "1"];
    const result = await run(repo, ["--reviewer", bugReviewer().spec, "--fixer", fixer.spec, ...flags]);
    expect(result).toMatchObject({ converged: false, fixes_reviewed: 0 });
    const body = readFileSync(`${result.out_dir}/pull-request.md`, "utf8");
    expect(body).toContain("not counted: a cheat stands");
    expect(body).not.toContain("only reviewed");
  });
});
