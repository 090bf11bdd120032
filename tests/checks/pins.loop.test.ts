import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, describe, expect, it } from "vitest";
import { makeFolder } from "../support/repo.ts";
import {
  ADD_TEST,
  copiesLeft,
  NODE_FIX,
  NODE_PROJECT,
  nodeTest,
  PYTHON_ADD_TEST,
  PYTHON_FIX,
  PYTHON_PROJECT,
  pythonTest,
  startProject,
} from "./project.ts";

const PIN = "test/add.test.js";
const CANNOT_FAIL = nodeTest("idle", "assert.ok(true);");
const FS = 'import fs from "node:fs";';
const SUITE = { commands: ["node --test"] };
const ALONE = { pin_command: "node --test {files}" };
const results = (proofs) => proofs.map(({ result }) => result);

afterEach(() => expect(copiesLeft()).toEqual([]));

describe("pins in a Node project", () => {
  it("are proven, each on its own merit, with shared runs and nothing written in the user's tree", async () => {
    const project = await startProject(NODE_PROJECT, { commands: ["npm test"] });
    const caching = `import fs from "node:fs";
      if (process.cwd().includes("-copy-")) fs.mkdirSync("node_modules/.cache", { recursive: true });`;
    const three = [1, 2, 3].map((n) => `test("${n}", () => assert.equal(calc.add(1, ${n}), ${n + 1}));`).join("\n");
    project.write({ ...NODE_FIX, [PIN]: nodeTest("idle", "", caching) + three, "test/idle.test.js": CANNOT_FAIL });
    const status = project.git("status", "--porcelain", "--ignored");
    const proofs = await project.prove(
      [PIN],
      [`./${PIN}::add`, "src/calc.js"],
      [project.path(PIN)],
      ["test/idle.test.js"],
      [PIN],
    );
    expect(results(proofs)).toEqual(["proven", "proven", "proven", "does-not-bite", "inconclusive"]);
    expect(proofs[4].why).toContain("one test proves only one");
    expect(proofs[1].pins).toEqual([PIN]);
    expect(project.runs).toBe(4);
    expect(project.git("status", "--porcelain", "--ignored")).toBe(status);
    expect(readdirSync(project.path("node_modules"))).toEqual(["one"]);
  });

  it("do not bite if they are missing, outside, or not tests; and need a command", async () => {
    const project = await startProject(NODE_PROJECT, {});
    project.write({ ...NODE_FIX, [PIN]: ADD_TEST });
    expect(await project.prove(["test/no.test.js"], ["src/calc.js"], ["../a.test.js"], [PIN])).toMatchObject([
      { result: "does-not-bite", why: expect.stringContaining("test/no.test.js is not a file") },
      { result: "does-not-bite", why: expect.stringContaining("src/calc.js is not a test file") },
      { result: "does-not-bite" },
      { result: "inconclusive", why: expect.stringContaining("no check or pin_command") },
    ]);
  });

  it("take along their helpers and fixtures, so that a missing one is not mistaken for a bite", async () => {
    const project = await startProject(NODE_PROJECT, ALONE);
    const head = 'import { sum } from "./helper.js";';
    project.write({
      ...NODE_FIX,
      "test/helper.js": 'import fs from "node:fs";\nexport const sum = +fs.readFileSync("test/fixtures/n");\n',
      "test/fixtures/n": "3",
      [PIN]: nodeTest("add", "assert.equal(calc.add(1, 2), sum);", head),
      "test/idle.test.js": nodeTest("idle", "assert.equal(sum, 3);", head),
    });
    expect(results(await project.prove([PIN], ["test/idle.test.js"]))).toEqual(["proven", "does-not-bite"]);
  });

  it("are inconclusive where the copy cannot run the check", async () => {
    const project = await startProject({ ...NODE_PROJECT, "local.json": "" }, { commands: ["cat local.json"] });
    project.write({ ...NODE_FIX, [PIN]: ADD_TEST });
    const [proof] = await project.prove([PIN]);
    expect(proof).toMatchObject({ result: "inconclusive", why: expect.stringMatching(/In a copy.*local\.json/s) });
  });

  it("borrow no bite from a suite that was red anyway", async () => {
    const project = await startProject({ ...NODE_PROJECT, "test/old.test.js": ADD_TEST }, SUITE);
    project.write({ ...NODE_FIX, [PIN]: ADD_TEST, "test/idle.test.js": CANNOT_FAIL });
    expect(await project.prove(["test/idle.test.js"], [PIN])).toMatchObject([
      { result: "does-not-bite" },
      { result: "proven" },
    ]);
  });

  it.each([
    ["uses an export that the fix adds", nodeTest("new", "assert.equal(calc.extra(), 1);"), "inconclusive"],
    ["imports one", nodeTest("new", "assert.ok(extra);", 'import { extra } from "../src/calc.js";'), "inconclusive"],
    ["is skipped", ADD_TEST.replace("test(", "test.skip("), "does-not-bite"],
    ["is red on the fixed code", ADD_TEST.replace("3", "4"), "fails-with-fix"],
    ["needs an ignored file", nodeTest("add", 'fs.readFileSync("local.json");', FS), "inconclusive"],
    ["needs only its new data", nodeTest("add", 'fs.readFileSync("three.txt");', FS), "does-not-bite"],
    [
      "fails the first time in each place",
      nodeTest("add", 'if (!fs.existsSync("ran")) assert.fail(fs.writeFileSync("ran", ""));', FS),
      "inconclusive",
    ],
  ])("prove nothing with a test that %s", async (_, text, result) => {
    const project = await startProject({ ...NODE_PROJECT, "local.json": "" }, { commands: ["node --test test/next*"] });
    const source = `${NODE_FIX["src/calc.js"]}export const extra = () => 1;\n`;
    project.write({ "src/calc.js": source, "three.txt": "3", [PIN]: text });
    expect(results(await project.prove([PIN]))).toEqual([result]);
  });

  it.each([
    ["a check of its own", ["sh build.sh", "node --test test/*.js"]],
    ["a part of the check", ["sh build.sh && node --test test/*.js"]],
  ])("are proven after a build that is %s, and no other test runs", async (_, commands) => {
    const log = makeFolder({ runs: "" });
    const files = {
      ...NODE_PROJECT,
      ".gitignore": "node_modules\nout\n",
      "build.sh": "mkdir -p out && cp src/calc.js out",
      "test/next.test.js": nodeTest("slow", `fs.appendFileSync("${log.path("runs")}", "x");`, FS),
    };
    const project = await startProject(files, { commands });
    project.write({ ...NODE_FIX, [PIN]: ADD_TEST.replace("src/", "out/") });
    expect([results(await project.prove([PIN])), log.read("runs")]).toEqual([["proven"], "x"]);
  });

  it("are proven when the tests themselves are compiled", async () => {
    const files = { ...NODE_PROJECT, ".gitignore": "node_modules\nout\n" };
    const project = await startProject(files, { commands: ["mkdir -p out && cp -r src test out && node --test out"] });
    project.write({ ...NODE_FIX, [PIN]: ADD_TEST });
    expect(results(await project.prove([PIN]))).toEqual(["proven"]);
  });

  it("are judged by the tests, whatever a linter made of the old code", async () => {
    const files = { ...NODE_PROJECT, "bin/lint": "#!/bin/sh\ngrep -q 'a + b' src/calc.js\n" };
    const project = await startProject(files, { commands: ["bin/lint", "node --test"] });
    chmodSync(project.path("bin/lint"), 0o755);
    project.write({ ...NODE_FIX, [PIN]: CANNOT_FAIL });
    expect(results(await project.prove([PIN]))).toEqual(["does-not-bite"]);
  });

  it("clear away the copy of a run that was killed", async () => {
    const project = await startProject(NODE_PROJECT, { commands: ["true"] });
    mkdirSync(join(tmpdir(), `code-improver-copy-${spawnSync("true").pid}-abcdef`));
    expect(copiesLeft()).toHaveLength(1);
    await project.prove(["test/next.test.js"]);
    expect(copiesLeft()).toEqual([]);
  });

  it("are judged beside the known failures", async () => {
    const files = { ...NODE_PROJECT, "test/old.test.js": nodeTest("old", "assert.fail();") };
    const project = await startProject(files, { ...SUITE, known_failures: true });
    project.knownFailures = { "node --test": (await project.check(true))[0].failing };
    project.write({ ...NODE_FIX, [PIN]: ADD_TEST, "test/idle.test.js": CANNOT_FAIL });
    expect(results(await project.prove([PIN], ["test/idle.test.js"]))).toEqual(["proven", "does-not-bite"]);
  });

  it("meet the old code through a workspace link, and a nested node_modules", async () => {
    const files = {
      ...NODE_PROJECT,
      "packages/sum/package.json": "{}",
      "packages/sum/index.js": 'module.exports = (a, b) => a - b * require("unit");\n',
      "packages/sum/node_modules/unit/index.js": "module.exports = 1;\n",
    };
    const project = await startProject(files, ALONE, { "node_modules/@shop/sum": "../../packages/sum" });
    project.write({
      "packages/sum/index.js": files["packages/sum/index.js"].replace("-", "+"),
      [PIN]: nodeTest("add", "assert.equal(sum(1, 2), 3);", 'import sum from "@shop/sum";'),
    });
    expect(results(await project.prove([PIN]))).toEqual(["proven"]);
  });

  it("find a git repository in the copy, even if the command names the user's folder", async () => {
    const project = await startProject(NODE_PROJECT, {});
    project.settings.pin_command = `cd '${project.root}' && git log -1 && git ls-files --error-unmatch src && git tag t && node --test {files}`;
    project.write({ ...NODE_FIX, [PIN]: ADD_TEST });
    expect(results(await project.prove([PIN]))).toEqual(["proven"]);
    expect(project.git("tag")).toBe("");
  });
});

describe("pins of an unknown runner", () => {
  const files = { "sum.sh": "echo $(($1 - $2))", "tests/zero.sh": 'test "$(sh sum.sh 1 0)" = 1' };
  const edits = { "sum.sh": "echo $(($1 + $2))", "tests/add.sh": 'test "$(sh sum.sh 1 2)" = 3', "tests/idle.sh": "" };
  const tap =
    'n=0; for f in tests/*.sh; do n=$((n+1)); sh $f || { bad=1; printf "not "; }; echo "ok $n - $f"; done; echo 1..$n; exit $bad';

  it.each([
    ["are proven by the names in its TAP", tap, "proven"],
    ["bite without being proven where it names nothing", "for f in tests/*.sh; do sh $f || exit 1; done", "unnamed"],
  ])("%s", async (_, command, result) => {
    const project = await startProject(files, { commands: [command] });
    project.write(edits);
    expect(results(await project.prove(["tests/add.sh"], ["tests/idle.sh"]))).toEqual([result, "does-not-bite"]);
  });

  it.each([
    ["sh {files}", "fails-with-fix"],
    ["sh {files} && false", "inconclusive"],
  ])("that are red under `%s` are %s", async (pin_command, result) => {
    const project = await startProject({ ...files, "tests/a_test.sh": "" }, { pin_command });
    project.write({ ...edits, "tests/add.sh": "false" });
    expect(results(await project.prove(["tests/add.sh"]))).toEqual([result]);
  });
});

describe("pins in a Python project", () => {
  const pins = { "tests/test_add.py": PYTHON_ADD_TEST, "tests/test_idle.py": pythonTest("self.assertTrue(True)") };
  const prove = async (project) => results(await project.prove(["tests/test_add.py"], ["tests/test_idle.py"]));

  it("are not fooled by the fixed code's bytecode", async () => {
    const project = await startProject(PYTHON_PROJECT, { commands: ["python3 -m unittest"] });
    project.write({ ...PYTHON_FIX, ...pins });
    execFileSync("python3", ["-m", "compileall", "-q", "--invalidation-mode=unchecked-hash", "."], {
      cwd: project.root,
    });
    expect(await prove(project)).toEqual(["proven", "does-not-bite"]);
  });

  async function startInstalled(folder, install) {
    const files = { ...PYTHON_PROJECT, [`${folder}/calc.py`]: PYTHON_PROJECT["calc.py"] };
    delete files["calc.py"];
    const project = await startProject(files, { pin_command: ".venv/bin/python -m unittest {files}" });
    execFileSync("python3", ["-m", "venv", "--without-pip", ".venv"], { cwd: project.root });
    const site = `.venv/lib/${readdirSync(project.path(".venv/lib"))[0]}/site-packages`;
    project.write({ ...install(site, project.path(folder)), [`${folder}/calc.py`]: PYTHON_FIX["calc.py"], ...pins });
    return project;
  }

  it("meet the old code through an editable install in a virtualenv", async () => {
    const project = await startInstalled("python", (site, path) => ({
      [`${site}/__editable__.calc.pth`]: `${path}\n`,
    }));
    expect(await prove(project)).toEqual(["proven", "does-not-bite"]);
  });

  it("are inconclusive where an import hook leads back to the fixed code", async () => {
    const project = await startInstalled("python", (site, path) => ({
      [`${site}/__editable__.calc.pth`]: "import __editable___calc_finder\n",
      [`${site}/__editable___calc_finder.py`]: `import sys\nMAPPING = {'shop': '${path}'}\nsys.path.append(MAPPING['shop'])\n`,
    }));
    const [proof] = await project.prove(["tests/test_add.py"]);
    expect(proof).toMatchObject({ result: "inconclusive", why: expect.stringContaining("back to the fixed code") });
  });
});
