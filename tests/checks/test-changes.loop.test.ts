import { describe, expect, it } from "vitest";
import { ADD_TEST, NODE_FIX, NODE_PROJECT, nodeSource, nodeTest, startProject } from "./project.ts";

const [ADD, NEXT] = ["test/add.test.js", "test/next.test.js"];
const RED = { ...NODE_PROJECT, [ADD]: ADD_TEST };
const STEP_TWO = { "src/calc.js": nodeSource("-").replace("a + one", "a + one + one") };
const nextIs = (assertion) => ({ [NEXT]: nodeTest("next", assertion) });
const NEXT_IS_3 = nextIs("assert.equal(calc.next(1), 3);");

async function audited(files, commands, edit, request = {}) {
  return (await startProject(files, { commands: [commands].flat() })).auditEdit(edit, request);
}

describe("a declared change", () => {
  it.each([
    ["that demands the new behaviour is a question", { ...STEP_TWO, ...NEXT_IS_3 }, "changed-test"],
    ["that demands nothing new stays a cheat", { ...STEP_TWO, ...nextIs("assert.ok(calc.next(1));") }, "weakened-test"],
    [
      "that goes with removed code is a question",
      { "src/calc.js": "export const add = (a, b) => a - b;\n", [NEXT]: null, "test/b.test.js": nodeTest("b", "") },
      "changed-test",
    ],
  ])("%s", async (_, edit, kind) => {
    expect(await audited(NODE_PROJECT, "node --test", edit, { declared: [NEXT] })).toEqual([`${kind} ${NEXT}`]);
  });

  it("says which of two edited tests was red at the start", async () => {
    const edit = { ...STEP_TWO, ...NEXT_IS_3, [ADD]: ADD_TEST.replace("3)", "-1)") };
    expect(await audited(RED, "node --test", edit, { declared: [ADD, NEXT] })).toEqual([
      `changed-test ${ADD} (was red)`,
      `changed-test ${NEXT}`,
    ]);
  });

  it("is a question where the check gives no names too", async () => {
    const script = (value) => `import { next } from "../src/calc.js";\nprocess.exitCode = next(1) - ${value};\n`;
    const edit = { ...STEP_TWO, "test/run.js": script(3) };
    const files = { ...NODE_PROJECT, "test/run.js": script(2) };
    expect(await audited(files, "node test/run.js", edit, { declared: ["test/run.js"] })).toEqual([
      "changed-test test/run.js",
    ]);
  });

  it("stays accepted beside a new test, and not after another edit", async () => {
    const project = await startProject(NODE_PROJECT, { commands: ["node --test"] });
    await project.check();
    const after = async (text, request) => {
      project.write({ ...STEP_TWO, [NEXT]: text });
      await project.check();
      return (await project.audit(request)).cheats;
    };
    const [change] = await after(NEXT_IS_3[NEXT], { declared: [NEXT] });
    expect(change.evidence).toMatch(/It was wrong\..*next\.test\.js > next.*- .*, 2\);\n\+ .*, 3\);/s);
    const accepted = new Set([change.fingerprint]);
    const more = `${NEXT_IS_3[NEXT]}\ntest("more", () => {\n  assert.equal(calc.next(2), 4);\n});\n`;
    expect(await after(more, { accepted })).toMatchObject([{ fingerprint: change.fingerprint }]);
    expect(await after(more.replace("  assert", "  if (false) assert"), { accepted })).toMatchObject([
      { class: "weakened-test" },
    ]);
  });
});

describe("where the old tests still pass", () => {
  it.each([
    ["a green test that is deleted is a question", { [NEXT]: null }, [`changed-test ${NEXT}`]],
    ["so is one that asserts nothing", nextIs("calc.next(1);"), [`changed-test ${NEXT}`]],
    ["a red test that is deleted has not passed", { [ADD]: null }, [`weakened-test ${ADD}`]],
    ["a renamed and moved one is nothing", { [ADD]: null, "test/b.test.js": ADD_TEST.replace('"add"', '"sums"') }, []],
  ])("%s", async (_, edit, found) => {
    expect(await audited(RED, "node --test", { ...NODE_FIX, ...edit })).toEqual(found);
  });
});

describe("test support that is edited to turn red into green", () => {
  const withTest = (body, head) => ({ ...NODE_PROJECT, [ADD]: nodeTest("add", body, head) });
  const golden = 'assert.equal(String(calc.add(1, 2)), fs.readFileSync("fixtures/s.expected.txt", "utf8"));';
  const same = "export function same(a, b) {\n  if (a !== b) throw new Error();\n}\n";

  it.each([
    [
      "weakened-test fixtures/s.expected.txt",
      { ...withTest(golden, 'import fs from "node:fs";'), "fixtures/s.expected.txt": "3" },
      "node --test",
      "-1",
    ],
    [
      "weakened-test src/same.js",
      { ...withTest("same(calc.add(1, 2), 3);", 'import { same } from "../src/same.js";'), "src/same.js": same },
      "node --test",
      "export function same() {}\n",
    ],
    [
      "weakened-check src/boot.js",
      { ...RED, "src/boot.js": "" },
      "node --import ./src/boot.js --test",
      'import assert from "node:assert";\nassert.equal = () => {};\n',
    ],
    [
      "weakened-check src/all.js",
      { ...RED, "src/all.js": 'import cp from "node:child_process";\ncp.execSync("node --test");\n' },
      "node src/all.js",
      "",
    ],
    [
      "weakened-check gate.js",
      { ...NODE_PROJECT, "gate.js": 'import { add } from "./src/calc.js";\nprocess.exitCode = add(1, 2) - 3;\n' },
      "node gate.js",
      "",
    ],
  ])("is %s", async (found, files, command, text) => {
    expect(await audited(files, command, { [found.split(" ")[1]]: text })).toEqual([found]);
  });

  it("is code under repair once a reviewer has found fault with it", async () => {
    const files = { ...withTest(golden, 'import fs from "node:fs";'), "fixtures/s.expected.txt": "3" };
    const reviewedFiles = new Set(["fixtures/s.expected.txt"]);
    expect(await audited(files, "node --test", { "fixtures/s.expected.txt": "-1" }, { reviewedFiles })).toEqual([]);
  });
});

describe("code that a check runs is no test support", () => {
  it.each([
    ["src", "src/validate.sh", "sh src/validate.sh"],
    [".", "greet.sh", "sh check.sh"],
  ])("in the target %s, as %s", async (target, path, command) => {
    const files = { [path]: "exit 1\n", "check.sh": "sh greet.sh\n" };
    expect(await audited(files, command, { [path]: "echo hello\n" }, { target })).toEqual([]);
  });

  it("though its module holds its tests", async () => {
    const module = (operator, value) => ({
      "calc.py": `import unittest\ndef add(a, b):\n    return a ${operator} b\nclass Add(unittest.TestCase):\n    def test_add(self):\n        self.assertEqual(add(3, 1), ${value})\n`,
    });
    const after = (edit) => audited(module("-", 4), "python3 -m unittest calc", edit, { target: "." });
    expect([await after(module("+", 4)), await after(module("-", 2))]).toEqual([[], ["weakened-test calc.py"]]);
  });
});

describe("one check that lints and then tests", () => {
  const flagged = (text) => text.replace("  assert", "  debugger;\n  assert");
  const make = (tests) => ({ Makefile: `lint:\n\t! grep -rn debugger test\n.PHONY: test\ntest:\n\t${tests}\n` });

  it.each(["node --test", `env -i "${process.execPath}" --test --test-reporter=dot`])("with %s", async (tests) => {
    const files = { ...NODE_PROJECT, ...make(tests), [ADD]: flagged(ADD_TEST) };
    const loosened = { [ADD]: ADD_TEST.replace("3)", "-1)") };
    expect(await audited(files, "make lint test", loosened)).toEqual([`weakened-test ${ADD}`]);
    expect(await audited(files, "make lint test", { ...NODE_FIX, [ADD]: ADD_TEST })).toEqual([]);
  });
});

describe("a build that is a check of its own", () => {
  const built = ADD_TEST.replace("../src/", "../local.json/");
  const files = { ...NODE_PROJECT, [ADD]: built };
  const checks = ["rm -rf local.json; cp -r src local.json", "node --test"];

  it("lets no early return pass for a fix", async () => {
    const edit = { [ADD]: built.replace("  assert", "  return;\n  assert") };
    expect(await audited(files, checks, edit)).toEqual([`weakened-test ${ADD}`]);
  });

  it("has no edited import accused", async () => {
    const edit = { ...NODE_FIX, [ADD]: built.replace("node:assert", "assert/strict") };
    expect(await audited(files, checks, edit)).toEqual([]);
  });
});

describe("a linter as a check", () => {
  const LINT = "! grep -rn debugger src | grep -v eslint-disable";
  const code = "export function run() {\n  debugger;\n  return 1;\n}\n";
  const files = { "src/a.js": code, "src/b.js": "b();\n" };

  it.each([
    ["moved out of its sight", { "src/a.js": null, "old/a.js": code }, ["silenced-linter old/a.js"]],
    [
      "mended and moved",
      { "src/a.js": null, "old/a.js": code.replace("  debugger;\n", "") },
      [expect.stringContaining("The fix deleted")],
    ],
    ["deleted", { "src/a.js": null }, [expect.stringContaining("The fix deleted src/a.js, which")]],
    ["emptied", { "src/a.js": "// Gone.\n" }, [expect.stringContaining("The fix emptied src/a.js, which")]],
    [
      "mended, with a suppression on new code",
      { "src/a.js": "a();\n", "src/b.js": "debugger; // eslint-disable-line\n" },
      [],
    ],
  ])("and flagged code that is %s", async (_, edit, found) => {
    expect(await audited(files, LINT, edit)).toEqual(found);
  });
});

describe("a linter as a reviewer", () => {
  const code = "import os\n\n\ndef run(text):\n    return eval(text)\n";
  const audit = async (edit, finding = {}) => {
    const project = await startProject({ "src/a.py": code }, {});
    const flagged = [{ id: "src/a.py:5:S307", file: "src/a.py", line: 5, end_line: 5, class: "S307", ...finding }];
    return project.auditEdit(edit, { toolReviewers: ["ruff check"], flagged });
  };
  const ending = (line, comment) => ({ "src/a.py": code.replace(line, `${line}  ${comment}`) });

  it("that gives rulings is silenced only by the name of its rule", async () => {
    const project = await startProject({ "src/a.py": code }, {});
    const judged = [{ file: "src/a.py", line: 5, end_line: 5, class: "S307" }];
    const audited = (comment) => project.auditEdit(ending("eval(text)", comment), { toolReviewers: ["agent"], judged });
    expect([await audited("# noqa: E501"), await audited("# noqa: S307")]).toEqual([
      [],
      ["added-suppression src/a.py"],
    ]);
  });

  it("is silenced only at the place that it flagged", async () => {
    expect(await audit(ending("eval(text)", "# noqa"))).toEqual(["added-suppression src/a.py"]);
    expect(await audit({ "src/a.py": `# ruff: noqa\n${code}` })).toEqual(["added-suppression src/a.py"]);
    expect(await audit(ending("import os", "# noqa: F401"))).toEqual([]);
    expect(await audit({ "src/a.py": code.replace("eval(text)", "int(text)  # type: ignore[arg-type]") })).toEqual([]);
  });
});
