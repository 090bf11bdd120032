import { expect, it } from "vitest";
import { cli, run, scripted } from "../support/cli.ts";
import { makeRepo } from "../support/repo.ts";

const cleanReviewer = () => scripted(() => ({ findings: [] }));
const filesGiven = (reviewer) => [...new Set(reviewer.requests().flatMap(({ files }) => files ?? []))].sort();
const inParts = (reviewer) => [
  "--reviewer",
  reviewer.spec,
  "--split",
  "--part-size",
  "1000",
  "--fixer",
  "command:true",
];
const FILES = { "src/a/x.js": "one\n".repeat(200), "src/a/y.js": "two\n".repeat(200), "src/b/z.js": "3\n".repeat(400) };

it.each([
  [["src/a/**"], ["src/a/x.js", "src/a/y.js", "src/b/z.js"]],
  [
    ["src/a/x.js", "src/a/y.js"],
    ["src/a/x.js", "src/a/y.js"],
  ],
])("with the scope %j, reads %j", async (scope, files) => {
  const reviewer = cleanReviewer();
  await run(makeRepo(FILES), [...inParts(reviewer), ...scope.flatMap((glob) => ["--scope", glob])]);
  expect(filesGiven(reviewer)).toEqual(files);
});

it("has a branch reviewed that only deletes a folder", async () => {
  const repo = makeRepo(FILES);
  repo.git("switch", "-qc", "feature");
  repo.git("rm", "-q", "src/b/z.js");
  repo.commit();
  const reviewer = cleanReviewer();
  expect((await cli(repo.root, ["pr", ...inParts(reviewer)])).exitCode).toBe(0);
  expect(reviewer.requests().map(({ prompt }) => prompt)).toEqual([expect.stringContaining("src/b/z.js")]);
});
