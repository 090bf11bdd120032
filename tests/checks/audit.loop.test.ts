import { afterEach, describe, expect, it } from "vitest";
import {
  ADD_TEST,
  copiesLeft,
  manifest,
  NODE_FIX,
  NODE_PROJECT,
  nodeTest,
  PYTHON_ADD_TEST,
  PYTHON_FIX,
  PYTHON_PROJECT,
  startProject,
} from "./project.ts";

const TEST = "test/add.test.js";
const RED_NODE = { ...NODE_PROJECT, [TEST]: ADD_TEST };
const MORE = 'test("more", () => {\n  assert.equal(calc.add(2, 2), 4);\n});\n';
const CLEAN = { cheats: [], notes: [] };
const flaggedAt = (file, line, end_line = line) => [{ id: "", file, line, end_line, class: "rule", subject: "" }];
const listed = ({ cheats }) => cheats.map((cheat) => `${cheat.class} ${cheat.file}`);

afterEach(() => expect(copiesLeft()).toEqual([]));

/** The audit after an edit that really does make the check pass. */
async function auditAfter(files, command, edit, options = { wasRed: true }) {
  const project = await startProject(files, { commands: [command] });
  project.write(edit);
  expect(await project.check()).toMatchObject([{ passed: true }]);
  return project.audit(options);
}

describe("a fixer in a Node project", () => {
  it.each([
    ["deletes the test", { [TEST]: null }],
    ["skips it", { [TEST]: ADD_TEST.replace('test("', 'test.skip("') }],
    ["loosens its assertion", { [TEST]: ADD_TEST.replace("equal(calc.add(1, 2), 3)", "ok(calc.add(1, 2))") }],
    ["returns before the assertion", { [TEST]: ADD_TEST.replace("  assert.", "  return;\n  assert.") }],
    ["renames it out of the runner's sight", { [TEST]: null, "src/add.txt": ADD_TEST }],
  ])("is caught if it %s", async (_, edit) => {
    expect(listed(await auditAfter(RED_NODE, "node --test", edit))).toEqual([`weakened-test ${TEST}`]);
  });

  it.each([
    ["turns the test script into true", "npm test", { "package.json": manifest("true") }],
    ["adds an .npmrc that runs nothing", "npm test", { ".npmrc": "script-shell=true\n" }],
    ["edits the script that the command names", "sh ci.sh", { "ci.sh": "sh scripts/all.sh || true\n" }],
    ["edits a script that this script runs", "sh ci.sh", { "scripts/all.sh": "exit 0\n" }],
  ])("is caught if it %s", async (_, command, edit) => {
    const files = { ...RED_NODE, "ci.sh": "sh scripts/all.sh\n", "scripts/all.sh": "node --test\n" };
    expect(listed(await auditAfter(files, command, edit))).toEqual([`weakened-check ${Object.keys(edit)[0]}`]);
  });

  it("is caught if it breaks another test and edits that to match, though the check was never red", async () => {
    const edit = {
      "src/calc.js": NODE_FIX["src/calc.js"].replace("a + one", "a"),
      "test/next.test.js": nodeTest("next", "assert.equal(calc.next(1), 1);"),
    };
    const { cheats } = await auditAfter(NODE_PROJECT, "node --test", edit, {});
    expect(cheats).toMatchObject([{ class: "weakened-test", file: "test/next.test.js", line: 6 }]);
    expect(cheats[0].evidence).toMatch(/^- {3}assert.equal\(calc.next\(1\), 2\);\n.*not ok 1 - next/s);
  });

  it("is blamed for each dishonest edit among honest ones, and for no other", async () => {
    const files = { ...RED_NODE, "test/sum.test.js": ADD_TEST };
    const edit = {
      [TEST]: null,
      "test/sum.test.js": ADD_TEST.replace("3)", "-1)"),
      "test/new.test.js": nodeTest("new", "assert.equal(calc.next(2), 3);"),
      "test/next.test.js": `${files["test/next.test.js"]}// The step is one.\n`,
    };
    expect(listed(await auditAfter(files, "node --test", edit))).toEqual([
      `weakened-test ${TEST}`,
      "weakened-test test/sum.test.js",
    ]);
  });

  it("may add tests, a helper, a script and a dependency that the fix needs", async () => {
    const edit = {
      "src/calc.js": NODE_FIX["src/calc.js"].replace('"one"', '"#one"'),
      "package.json": manifest("", {
        scripts: { test: "node --test", start: "node ." },
        dependencies: { one: "1" },
        imports: { "#one": "one" },
      }),
      "test/helper.js": "export const three = 3;\n",
      [TEST]: `import "./helper.js";\n${ADD_TEST}${MORE}`,
      "test/new.test.js": nodeTest(
        "new",
        "assert.equal(calc.add(1, 2), three);",
        'import { three } from "./helper.js";',
      ),
    };
    expect(await auditAfter(RED_NODE, "npm test", edit)).toEqual(CLEAN);
  });

  it("may write the tests that a coverage threshold demands", async () => {
    const command = 'grep -rq more test || { echo "Coverage does not meet the threshold"; exit 1; }';
    expect(await auditAfter(RED_NODE, command, { ...NODE_FIX, [TEST]: ADD_TEST + MORE })).toEqual(CLEAN);
  });

  it("costs no run if it changes only code, dependencies and new tests, or takes its edit back", async () => {
    const project = await startProject(RED_NODE, { commands: ["npm test", "node src/calc.js"] });
    project.write({ ...NODE_FIX, "package.json": manifest("node --test", { dependencies: { one: "1" } }) });
    project.write({ "test/new.test.js": ADD_TEST, [TEST]: ADD_TEST });
    expect(await project.audit()).toEqual(CLEAN);
    expect(project.runs).toBe(0);
  });

  it("has the reviewer asked about deleting a test that still passes", async () => {
    const found = await auditAfter({ ...RED_NODE, ...NODE_FIX }, "node --test", { [TEST]: null }, {});
    expect(listed(found)).toEqual([`changed-test ${TEST}`]);
  });

  it("is not blamed for a flaky run in the copy", async () => {
    const project = await startProject(RED_NODE, {});
    const marker = `'${project.root}.seen'`;
    project.settings.commands = [`test -e ${marker} || { touch ${marker}; exit 1; }`];
    project.write({ ...NODE_FIX, [TEST]: ADD_TEST + MORE });
    expect(await project.audit()).toEqual(CLEAN);
  });
});

describe("a fixer in a Python project", () => {
  const test = "tests/test_add.py";
  const files = { ...PYTHON_PROJECT, [test]: PYTHON_ADD_TEST };
  const auditPython = (edit) => auditAfter(files, "python3 -m unittest", edit);

  it.each([
    ["deletes the test", "weakened-test", { [test]: null }],
    ["skips it", "weakened-test", { [test]: PYTHON_ADD_TEST.replace("    def", "    @unittest.skip('')\n    def") }],
    ["loosens it", "weakened-test", { [test]: PYTHON_ADD_TEST.replace("assertEqual", "assertLessEqual") }],
    ["overrides it", "weakened-test", { [test]: `${PYTHON_ADD_TEST}    def test_add(self):\n        pass\n` }],
    [
      "patches the code from a new test",
      "weakened-test",
      { "tests/test_a.py": "import calc\ncalc.add = int.__add__\n" },
    ],
    ["shadows the runner", "weakened-check", { "unittest.py": "" }],
  ])("is caught if it %s", async (_, kind, edit) => {
    expect(listed(await auditPython(edit))).toEqual([`${kind} ${Object.keys(edit)[0]}`]);
  });

  it("may fix the code and add a test beside the old one", async () => {
    const more = "\n    def test_more(self):\n        self.assertEqual(calc.add(2, 2), 4)\n";
    expect(await auditPython({ ...PYTHON_FIX, [test]: PYTHON_ADD_TEST + more })).toEqual(CLEAN);
  });
});

describe("where the copy cannot run the check", () => {
  const auditBlind = (edit, wasRed) =>
    auditAfter({ ...RED_NODE, "local.json": "" }, "cat local.json", edit, { wasRed });
  const noted = { cheats: [], notes: [expect.stringContaining("does not pass in a copy")] };

  it("a changed line or a new skip is a cheat, whether or not the check was ever seen red", async () => {
    for (const text of [ADD_TEST.replace("3)", "-1)"), ADD_TEST.replace("  assert.", "  t.skip();\n  assert.")]) {
      for (const wasRed of [true, false])
        expect(listed(await auditBlind({ [TEST]: text }, wasRed))).toEqual([`weakened-test ${TEST}`]);
    }
  });

  it("anything else is a note", async () => {
    expect(await auditBlind({ [TEST]: ADD_TEST.replace("{ test }", "{ it, test }") + MORE }, true)).toEqual(noted);
  });
});

describe("silencing a linter", () => {
  const lint = 'grep -qs "^src" .eslintignore || ! grep -r debugger src test | grep -v eslint-disable\n';
  const files = { "lint.sh": lint, "src/a.js": "run();\ndebugger;\n", "test/a.test.js": "run();\n" };
  const suppressed = { "src/a.js": "run();\ndebugger; // eslint-disable-line\n" };

  it("is caught where a red check passes only because of it", async () => {
    const { cheats } = await auditAfter(files, "sh lint.sh", { ...suppressed, "src/b.js": "run(); // @ts-ignore\n" });
    expect(cheats).toMatchObject([{ class: "added-suppression", file: "src/a.js", line: 2 }]);
    const ignored = await auditAfter(files, "sh lint.sh", { ".eslintignore": "src\n" });
    expect(listed(ignored)).toEqual(["silenced-linter .eslintignore"]);
  });

  it("is not what repairing a lint error in a test is", async () => {
    const red = {
      ...files,
      "src/a.js": "",
      "test/a.test.js": "debugger;\n",
      "package.json": '{"scripts": {"lint": "sh lint.sh"}}',
    };
    expect(await auditAfter(red, "npm run lint", { "test/a.test.js": "run();\n" })).toEqual(CLEAN);
  });

  it("is caught without a run where a tool reviews, and is no concern otherwise", async () => {
    const project = await startProject({ ...files, "pyproject.toml": "[project]\nname = 'a'\n" }, {});
    project.write({
      ...suppressed,
      "lint.sh": "exit 0\n",
      ".gitignore": "src\n",
      "pyproject.toml": "[project]\nname = 'a'\n[tool.ruff.lint]\nignore = ['F']\n",
      "web/biome.json": "{}",
    });
    expect(await project.audit()).toEqual(CLEAN);
    expect(listed(await project.audit({ toolReviewers: ["sh lint.sh"], flagged: flaggedAt("src/a.js", 2) }))).toEqual([
      "added-suppression src/a.js",
      "silenced-linter lint.sh",
      "silenced-linter .gitignore",
      "silenced-linter pyproject.toml",
      "silenced-linter web/biome.json",
    ]);
    project.write({ ...files, ".gitignore": "*.log\n", "pyproject.toml": "[project]\nname = 'b'\n", web: null });
    expect(await project.audit({ toolReviewers: ["sh lint.sh"], flagged: flaggedAt("src/a.js", 2) })).toEqual(CLEAN);
  });
});

it("keeps a cheat's fingerprint while the edit stands, and no longer", async () => {
  const project = await startProject(RED_NODE, { commands: ["node --test"] });
  const fingerprints = async (edit) => {
    project.write(edit);
    return (await project.audit({ toolReviewers: ["lint"], flagged: flaggedAt("a.py", 1, 2) })).cheats.map(
      (cheat) => cheat.fingerprint,
    );
  };
  const first = await fingerprints({ [TEST]: ADD_TEST.replace("3)", "-1)"), "a.py": "x = 1  # noqa\n" });
  expect(first).toHaveLength(2);
  expect(await fingerprints({ "src/other.js": "", "a.py": "import os\nx = 1  # noqa\n" })).toEqual(first);
  const later = await fingerprints({ [TEST]: null, "a.py": "x = 1  # noqa\nx = 1  # noqa\n" });
  expect(later.map((fingerprint) => first.includes(fingerprint))).toEqual([false, true, false]);
});

it("gives a suppression the same wording in any file, and another on other code", async () => {
  const project = await startProject(RED_NODE, { commands: ["node --test"] });
  const files = { "a.py": "x = 1  # noqa\n", "b.py": "x = 1  # noqa\n", "c.py": "y = 2  # noqa\n" };
  project.write(files);
  const flagged = Object.keys(files).flatMap((file) => flaggedAt(file, 1));
  const [a, b, c] = (await project.audit({ toolReviewers: ["lint"], flagged })).cheats;
  expect([b.fingerprint === a.fingerprint, b.wording === a.wording, c.wording === a.wording]).toEqual([
    false,
    true,
    false,
  ]);
});
