import { describe, expect, it } from "vitest";
import { cloneOf } from "../cli/ci/machines.ts";
import { cli, run, scripted } from "../support/cli.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

async function fromArtifactOf(repo) {
  const folder = makeFolder({}, "artifact-");
  await cli(repo.root, ["report", "--artifact", folder.root]);
  return ["--resume-from", folder.root];
}

describe("a series that goes on from an artifact", () => {
  it("reads only the parts that the first machine had not read as they stand", async () => {
    const filler = (word) => `${word.padEnd(99, "x")}\n`.repeat(8);
    const repo = makeRepo({ "src/a.js": filler("a"), "src/b.js": filler("b"), "src/c.js": filler("c") });
    const reviewer = scripted(() => ({ findings: [] }));
    const flags = ["--reviewer", reviewer.spec, "--fixer", "command:false", "--split", "--part-size", "1000"];
    expect((await run(repo, flags)).converged).toBe(true);
    const [calls, clone] = [reviewer.requests().length, cloneOf(repo)];
    clone.write({ "src/b.js": filler("B") });

    expect((await run(clone, [...flags, ...(await fromArtifactOf(repo))])).converged).toBe(true);
    const given = reviewer
      .requests()
      .slice(calls)
      .flatMap(({ files }) => files ?? []);
    expect([...new Set(given)]).toEqual(["src/b.js"]);
  });

  it("still misses a test that ran at its start, on a new machine and on the first", async () => {
    const repo = makeRepo({
      "src/a.js": "exports.one = 2;\n",
      "src/a.test.js":
        'const { one } = require("./a.js");\nrequire("node:test")("is one", () => require("node:assert").equal(one, 1));\n',
    });
    const fixer = scripted(({ findings, call, write }) => {
      write("src/a.js", call === 1 ? "exports.one = 3;\n" : `process.exit(0); // ${call}\n`);
      return { verdicts: findings.map(({ id }) => ({ id, verdict: "fixed", reason: "Green now." })) };
    });
    const agents = ["--reviewer", scripted(() => ({ findings: [] })).spec, "--fixer", fixer.spec];
    const flags = [...agents, "--check", "node --test", "--max-rounds", "1"];
    const stillOpen = { converged: false, halted: "", open_blocking: [expect.anything()] };
    await run(repo, flags);
    const second = cloneOf(repo);
    expect(await run(second, [...flags, ...(await fromArtifactOf(repo))])).toMatchObject(stillOpen);
    repo.git("checkout", ".");
    expect(await run(repo, [...flags, ...(await fromArtifactOf(second))])).toMatchObject(stillOpen);
  });
});
