import { symlinkSync } from "node:fs";
import { expect, it } from "vitest";
import { objectionToEdit } from "../../lib/claude-code/workflow/edit-rules.ts";
import { makeFolder } from "../support/repo.ts";

const repo = makeFolder({ "src/a.js": "", "other/b.js": "" });
symlinkSync(makeFolder().root, repo.path("src/away"));
symlinkSync(repo.path("other/b.js"), repo.path("src/b.js"));
symlinkSync(repo.path("other/absent.js"), repo.path("src/dangling.js"));
const run = { repo_root: repo.root, work_root: repo.root, out_dir: repo.path("record") };
const objection = (scope, path) => objectionToEdit(run, { scope: [scope], protect: ["keys/**"] }, repo.path(path));

it.each(["src/a.js", "src/new/deep/c.js"])("lets a fixer write %s", (path) => {
  expect(objection("src/**", path)).toBeUndefined();
});

it.each([
  ["src/**", "src2/a.js", "outside the scope"],
  ["src/**", "src/b.js", "other/b.js is outside the scope"],
  ["src/**", "src/dangling.js", "broken link"],
  ["**", "src/away/new.js", "outside the scope"],
  ["**", "../new.js", "outside the scope"],
  ...["src/.env", "keys/a", ".git/config", ".code-improver/x", ".code-improver.yaml", "record/ledger.json"].map(
    (path) => ["**", path, "is protected"],
  ),
])("with the scope %s, objects to %s", (scope, path, why) => {
  expect(objection(scope, path)).toContain(why);
});
