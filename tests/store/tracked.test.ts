import { readdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { newMarker, readMarker, writeMarker } from "../../lib/claude-code/conversation/marker.ts";
import { shelveRunFiles } from "../../lib/store/between-runs.ts";
import { readControls } from "../../lib/store/state-file.ts";
import { isTracked } from "../../lib/store/tracked.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";
import { begin, flawed } from "./support.ts";

const LEDGER = ".code-improver/src/ledger.json";
const planted = { [LEDGER]: "{}" };

const WAYS = {
  "a commit": (repo) => repo.commit(planted),
  "another letter case": (repo) => repo.commit({ ".Code-Improver/SRC/Ledger.json": "{}" }),
  "the index alone": (repo) => {
    repo.write(planted);
    repo.git("add", "-A");
  },
  "HEAD alone": (repo) => {
    repo.commit(planted);
    repo.git("rm", "-q", "--cached", LEDGER);
  },
  "a link above it": (repo) => {
    repo.write({ "elsewhere/src/ledger.json": "{}" });
    symlinkSync("elsewhere", repo.path(".code-improver"));
    repo.commit();
  },
  "a submodule above it": (repo) =>
    repo.git("update-index", "--add", "--cacheinfo", `160000,${repo.git("rev-parse", "HEAD")},.code-improver/src`),
  "a submodule that another branch left behind": (repo) =>
    repo.git("clone", "-q", makeRepo({ "src/ledger.json": "{}" }).root, ".code-improver"),
};

test.each(Object.keys(WAYS))("a file counts as tracked through %s", (competition) => {
  const repo = makeRepo();
  expect(isTracked(repo.root, repo.path(LEDGER))).toBe(false);
  WAYS[competition](repo);
  expect(isTracked(repo.root, repo.path(LEDGER))).toBe(true);
});

test("a tracked neighbour does not make a file tracked", () => {
  const repo = makeRepo({ ".code-improver.yaml": "", ".code-improver/src2/ledger.json": "{}", [`${LEDGER}.old`]: "" });
  repo.write(planted);
  expect(isTracked(repo.root, repo.path(LEDGER))).toBe(false);
});

test("a repository with no commit is asked about its index", () => {
  const repo = makeFolder(planted);
  repo.git("init", "-q");
  repo.git("add", "-A");
  expect(isTracked(repo.root, repo.path(LEDGER))).toBe(true);
});

test("a tracked state.yaml or conversation marker is not obeyed", async () => {
  const repo = flawed();
  const { ledger } = await begin(repo);
  repo.write({ ".code-improver/src/state.yaml": "decision_signal: force_done\n" });
  writeMarker(repo.root, "session", newMarker(ledger));
  const obeyed = () => [readControls(ledger).signal, readMarker(repo.root, "session")?.run];
  expect(obeyed()).toEqual(["force_done", ledger.run.id]);
  repo.git("add", "--force", ".code-improver");
  expect(obeyed()).toEqual([undefined, undefined]);
});

test("a tracked .gitignore that hides nothing does not expose a run's record", async () => {
  const repo = flawed({ ".code-improver/.gitignore": "!*\n" });
  await begin(repo);
  expect(repo.git("status", "--porcelain", "--untracked-files=all", ".code-improver/src")).toBe("");
});

test("a tracked round file is not shelved, where it would pass for an earlier run's own", () => {
  const repo = makeRepo({
    ".code-improver/src/fixes-round-1.diff": "planted",
    ".code-improver/src/status.md": "planted",
  });
  repo.write({ ".code-improver/src/findings-round-1.md": "ours" });
  shelveRunFiles(repo.path(".code-improver/src"), "run");
  expect(readdirSync(repo.path(".code-improver/src/earlier/run"))).toEqual(["findings-round-1.md", "status.md"]);
  expect(repo.read(".code-improver/src/earlier/run/status.md")).toBe("");
  expect(repo.git("status", "--porcelain", "--untracked-files=no")).toBe("");
});
