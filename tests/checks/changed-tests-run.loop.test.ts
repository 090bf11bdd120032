import { expect, it } from "vitest";
import { cli, run, scripted } from "../support/cli.ts";
import { makeRepo } from "../support/repo.ts";

const TEST = "test/half.test.js";
const WHY = "It expected a third.";
const project = () =>
  makeRepo({
    "src/half.js": "exports.half = (a) => a / 3;\n",
    [TEST]: `const { half } = require("../src/half.js");\nrequire("node:test")("halves", () => require("node:assert").equal(half(6), 2));\n`,
  });
const FINDING = { file: "src/half.js", line: 1, class: "logic", severity: "major", title: "Halves wrongly" };
const pushover = () =>
  scripted(
    ({ findings, call, data }) => ({
      findings: call === 1 ? [data] : [],
      rulings: findings.map(({ id }) => ({ id, ruling: "resolved", reason: "Yes." })),
    }),
    FINDING,
  );

/** Mends the code and its test, and declares that on the given call. */
const fixer = (declaresOn) =>
  scripted(
    ({ findings, call, data, edit }) => {
      if (call === 1) edit("src/half.js", "/ 3", "/ 2");
      if (call === 1) edit(data.file, "2))", "3))");
      return {
        verdicts: findings.map(({ id }) => ({ id, verdict: "fixed", reason: "Done." })),
        changed_tests:
          call === data.declaresOn ? [{ file: `./${data.file}`, finding: findings[0].id, why: data.why }] : [],
      };
    },
    { file: TEST, why: WHY, declaresOn },
  );
const loop = (repo, reviewer, fix, ...more) =>
  run(repo, ["--reviewer", reviewer.spec, "--fixer", fix.spec, "--scope", "**", ...more]);
const CHECK = ["--check", "node --test"];

it("has the fixer declare a changed test, the reviewer rule on it, and every report begin with it", async () => {
  const [repo, reviewer, fix] = [project(), pushover(), fixer(2)];
  expect(await loop(repo, reviewer, fix, ...CHECK)).toMatchObject({
    converged: true,
    changed_tests: [{ file: TEST, why: WHY }],
  });
  expect(fix.requests()[1].findings).toMatchObject([
    { class: "weakened-test", evidence: expect.stringMatching(/Take this edit back.*"changed_tests"/) },
  ]);
  expect(reviewer.requests()[2].findings).toMatchObject([
    { class: "changed-test", evidence: expect.stringMatching(/It expected a third.*\n- .*2\)\);\n\+ .*3\)\);/s) },
  ]);
  expect(repo.read(".code-improver/src/status.md")).toContain(WHY);
  for (const format of ["markdown", "html", "sarif"])
    expect((await cli(repo.root, ["report", "--format", format, "--output", "-"])).stdout).toContain(WHY);
});

it("asks the user at once under --test-changes ask", async () => {
  const reviewer = pushover();
  const { escalation } = await loop(project(), reviewer, fixer(1), ...CHECK, "--test-changes", "ask");
  expect([escalation.message, reviewer.requests().length]).toEqual([expect.stringContaining("half(6), 3"), 1]);
});

it("takes the fixer's word that a test changed where there is no check to try it", async () => {
  expect((await loop(project(), pushover(), fixer(1))).changed_tests).toEqual([{ file: TEST, why: WHY }]);
});

it("holds code that was renamed out of a tool reviewer's sight", async () => {
  const linter = scripted(({ fs, data }) => ({ findings: fs.existsSync(data.file) ? [data] : [] }), FINDING);
  const mover = scripted(({ fs, call }) => {
    if (call === 1) fs.renameSync("src/half.js", "src/half.cjs");
  });
  const { open_blocking } = await loop(project(), linter, mover, "--max-rounds", "1");
  expect(open_blocking).toMatchObject([{ id: "src/half.cjs:1:silenced-linter" }]);
});
