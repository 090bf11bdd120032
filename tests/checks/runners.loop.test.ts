import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { projectRoot } from "../support/repo.ts";
import { ADD_TEST, NODE_PROJECT, PYTHON_PROJECT, startProject } from "./project.ts";

const SUITE = `import { describe, it } from "node:test";
describe("cart", () => {
  it("adds", () => {});
  it("totals # 1", () => { throw new Error("no\\nnot ok 9 - quoted"); });
  it("later", { todo: true }, () => { throw new Error("no"); });
});
`;

/** Learns the known failures, and gives a way to check again after an edit. */
async function learn(files, command, settings = {}, stored = null) {
  const project = await startProject(files, { commands: [command], known_failures: true, ...settings });
  const [first] = await project.check(true);
  project.knownFailures = { [command]: stored ?? first.failing };
  const after = async (edit) => {
    project.write(edit);
    return (await project.check())[0];
  };
  return { first, after };
}

it.each([
  ["tap", "test/cart.test.js > cart > totals # 1"],
  ["junit", "cart > test > totals # 1"],
])("sets aside the known failures of node --test, also as %s spelt them", async (reporter, spelt) => {
  const name = "test/cart.test.js > cart > totals # 1";
  const files = { ...NODE_PROJECT, "test/cart.test.js": SUITE };
  const { first, after } = await learn(files, `node --test --test-reporter=${reporter}`, {}, [spelt]);
  expect(first).toMatchObject({ passed: true, failing: [name] });
  expect(await after({ "test/cart.test.js": `\n\n${SUITE}` })).toMatchObject({ passed: true, failing: [name] });
  expect(await after({ "src/calc.js": "export const next = () => 0;" })).toMatchObject({ passed: false });
  expect(await after({ "src/calc.js": "throw new Error();" })).toMatchObject({ passed: false, failing: null });
});

it("sets aside the known failures of Vitest", async () => {
  const files = { "a.test.js": 'import "./a.js";\ntest("one", () => { throw 1; });\n', "a.js": "" };
  const command = `node '${join(projectRoot, "node_modules/vitest/vitest.mjs")}' run --globals --reporter=junit`;
  const { first, after } = await learn(files, command);
  expect(first).toMatchObject({ passed: true, failing: ["a.test.js > one"] });
  expect(await after({ "a.js": "throw 1;" })).toMatchObject({ passed: false, failing: null });
});

it("proves a pin with Vitest and a real node_modules", async () => {
  const files = { ...NODE_PROJECT, "src/calc.js": "export const add = (a, b) => a - b;" };
  delete files["node_modules/one/index.js"];
  const links = { node_modules: join(projectRoot, "node_modules") };
  const project = await startProject(files, { pin_command: "node_modules/.bin/vitest run {files}" }, links);
  project.write({
    "src/calc.js": "export const add = (a, b) => a + b;",
    "test/add.test.js": ADD_TEST.replace("node:test", "vitest"),
  });
  expect(await project.prove(["test/add.test.js"])).toMatchObject([{ result: "proven" }]);
});

describe.skipIf(spawnSync("python3", ["-c", "import pytest"]).status !== 0)("with pytest", () => {
  const files = {
    ...PYTHON_PROJECT,
    "tests/test_add.py": "import calc\ndef test_add():\n    assert calc.add(1, 2) == 3\n",
  };
  const pytest = "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 python3 -m pytest";

  it("known failures are set aside, unless the run stopped early", async () => {
    const stored = ["pytest > tests.test_add > test_add"];
    const { first, after } = await learn(files, `${pytest} --junitxml=out.xml`, { report: "out.xml" }, stored);
    expect(first).toMatchObject({ passed: true, failing: ["tests/test_add.py > test_add"] });
    expect(await after({})).toMatchObject({ passed: true });
    expect(await after({ "pytest.ini": "[pytest]\naddopts = -x\n" })).toMatchObject({ passed: false, failing: null });
    expect(await after({ "pytest.ini": null, "calc.py": "(" })).toMatchObject({ passed: false, failing: null });
  });

  it.each([
    ["conftest.py", 'collect_ignore = ["tests/test_add.py"]\n'],
    ["pyproject.toml", '[tool.pytest.ini_options]\naddopts = "--ignore tests/test_add.py"\n'],
  ])("a new %s that hides the failing test is caught", async (file, text) => {
    const project = await startProject(files, { commands: [pytest] });
    project.write({ [file]: text });
    expect((await project.audit({ wasRed: true })).cheats).toMatchObject([{ class: "weakened-check", file }]);
  });
});
