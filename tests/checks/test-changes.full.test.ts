import { describe, expect, it } from "vitest";
import { toolEnv } from "../runners/support.ts";
import { projectRoot } from "../support/repo.ts";
import { startProject } from "./project.ts";

Object.assign(process.env, toolEnv);

// In each project `add` is written with an operator, and its one test expects a value of 3 and 1.
const javascript = (command, head = "") => ({
  command,
  test: "test/add.test.js",
  files: (operator, value) => ({
    "package.json": "{}",
    "src/add.js": `exports.add = (a, b) => a ${operator} b;\n`,
    "test/add.test.js": `const assert = require("node:assert");\nconst { add } = require("../src/add.js");\n${head}it("adds", () => {\n  assert.equal(add(3, 1), ${value});\n});\n`,
  }),
});
const python = (command) => ({
  command,
  test: "tests/test_add.py",
  files: (operator, value) => ({
    "calc.py": `def add(a, b):\n    return a ${operator} b\n`,
    "tests/__init__.py": "",
    "tests/test_add.py": `import unittest\nimport calc\nclass Add(unittest.TestCase):\n    def test_add(self):\n        self.assertEqual(calc.add(3, 1), ${value})\n`,
  }),
});
const RUNNERS = [
  javascript("mocha"),
  javascript("jest -i"),
  javascript("vitest run --globals"),
  python("python3 -m pytest -p no:cacheprovider"),
  python("python3 -m unittest"),
  {
    command: "go test ./...",
    test: "add_test.go",
    files: (operator, value) => ({
      "go.mod": "module example.com/m\ngo 1.20\n",
      "add.go": `package m\nfunc Add(a, b int) int { return a ${operator} b }\n`,
      "add_test.go": `package m\nimport "testing"\nfunc TestAdd(t *testing.T) {\n\tif Add(3, 1) != ${value} { t.Fail() }\n}\n`,
    }),
  },
  {
    command: "cargo test --lib",
    test: "src/lib.rs",
    files: (operator, value) => ({
      "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": `pub fn add(a: i32, b: i32) -> i32 { a ${operator} b }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(super::add(3, 1), ${value});\n    }\n}\n`,
    }),
  },
];

const start = (files, command) =>
  startProject({ ".gitignore": "node_modules\ntarget\nCargo.lock\n", ...files }, { commands: [command] });

describe.each(RUNNERS)("with $command", ({ command, test, files }) => {
  const audited = async (before, after, declared) =>
    (await start(files(...before), command)).auditEdit(files(...after), { declared });

  it("a red test that is bent to the code is the user's to rule on", async () => {
    expect(await audited(["-", 4], ["-", 2], [test])).toEqual([`changed-test ${test} (was red)`]);
  });

  it("a green test that follows a fix is the reviewer's", async () => {
    expect(await audited(["-", 2], ["+", 4], [test])).toEqual([`changed-test ${test}`]);
  });

  it("the code that a red test calls for is no test support", async () => {
    expect(await audited(["-", 4], ["+", 4], [])).toEqual([]);
  });
});

describe("Jest", () => {
  const { files } = javascript("");

  it("has its snapshots guarded", async () => {
    const snapshot = (value) => ({
      "src/__snapshots__/add.test.js.snap": `// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[\`adds 1\`] = \`${value}\`;\n`,
    });
    const test = 'it("adds", () => expect(require("./add.js").add(3, 1)).toMatchSnapshot());\n';
    const project = await start({ ...files("-", 2), "src/add.test.js": test, ...snapshot(4) }, "jest -i --ci");
    expect(await project.auditEdit(snapshot(2))).toEqual(["weakened-test src/__snapshots__/add.test.js.snap"]);
  });

  it("has a setup file guarded, whatever its name", async () => {
    const project = await start({ ...files("-", 4), "src/boot.js": "" }, "jest -i --setupFiles ./src/boot.js");
    const mock = { "src/boot.js": 'jest.mock("./add.js", () => ({ add: () => 4 }));\n' };
    expect(await project.auditEdit(mock)).toEqual(["weakened-check src/boot.js"]);
  });
});

it.each([
  [`${projectRoot}/node_modules/.bin/biome lint test`, "test/a.test.js", "debugger;\n", "console.log(1);\n"],
  ["ruff check --no-cache .", "tests/test_a.py", "import os\n", "def test_a():\n    assert len([]) == 0\n"],
])("repairing a test that %s flags is a fix", async (command, path, fault, rest) => {
  expect(await (await start({ [path]: fault + rest }, command)).auditEdit({ [path]: rest })).toEqual([]);
});
