import { describe, expect, it } from "vitest";
import { makeProject, toolEnv } from "../runners/support.ts";
import { counts, fixer, improve, pushover } from "./proving.ts";

// In each project `one` wrongly gives 0, and `two` is right. `tests` writes a test file with a test for each name.

const WANTED = { one: 1, two: 2 };
const each = (names, write) => names.map((name) => write(name, WANTED[name])).join("\n");

function javascript(name, check, head = "") {
  return {
    name,
    check,
    source: "calc.cjs",
    pin: "test/calc.test.cjs",
    files: { "package.json": "{}", "calc.cjs": "exports.one = () => 0;\nexports.two = () => 2;\n" },
    tests: (...names) =>
      `${head}const calc = require("../calc.cjs");\n${each(names, (name, n) => `it("${name}", () => require("node:assert").equal(calc.${name}(), ${n}));`)}\n`,
    // Vitest makes `process.exit` throw.
    exit: ["exports.one", `${name === "vitest" ? "it = it.skip" : "process.exit(0)"};\nexports.one`],
  };
}

function python(name, check) {
  return {
    name,
    check,
    source: "calc.py",
    pin: "tests/test_calc.py",
    files: { "tests/__init__.py": "", "calc.py": "def one(): return 0\ndef two(): return 2\n" },
    tests: (...names) =>
      `import calc, unittest\nclass Calc(unittest.TestCase):\n${each(names, (name, n) => `  def test_${name}(self): self.assertEqual(calc.${name}(), ${n})`)}\n`,
    exit: ["def one", "import os; os._exit(0)\ndef one"],
  };
}

const RUST = "pub fn one() -> i32 { 0 }\npub fn two() -> i32 { 2 }\n";
const RUNNERS = [
  javascript("node:test", "node --test", 'const { it } = require("node:test");\n'),
  javascript("mocha", "mocha"),
  javascript("jest", "jest"),
  javascript("vitest", "vitest run --globals"),
  python("pytest", "python3 -m pytest -x"),
  python("unittest", "python3 -m unittest"),
  {
    name: "go",
    check: "go test ./...",
    source: "calc.go",
    pin: "calc_test.go",
    files: {
      "go.mod": "module m\ngo 1.20\n",
      "calc.go": 'package m\nimport "os"\nfunc one() int { return 0 }\nfunc two() int { return 2 }\nvar _ = os.Args\n',
    },
    tests: (...names) =>
      `package m\nimport "testing"\n${each(names, (name, n) => `func Test_${name}(t *testing.T) { if ${name}() != ${n} { t.Fail() } }`)}\n`,
    exit: ["var _", "func init() { os.Exit(0) }\nvar _"],
  },
  {
    name: "cargo, with inline tests",
    // In threads, the exit would race the failing test, and the findings would differ with the winner.
    check: "RUST_TEST_THREADS=1 cargo test --lib",
    source: "src/lib.rs",
    pin: "src/lib.rs",
    files: { "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n' },
    tests: (...names) =>
      `${RUST}#[cfg(test)]\nmod tests {\n${each(names, (name, n) => `#[test] fn ${name}() { assert_eq!(super::${name}(), ${n}) }`)}\n}\n`,
    exit: ["{ 2 }", "{ std::process::exit(0) }"],
  },
];

function start(files) {
  const repo = makeProject({ ".gitignore": "node_modules\ntarget\nCargo.lock\n.pytest_cache\njunit.xml\n", ...files });
  repo.git("init", "-q", "--template=");
  repo.commit();
  return repo;
}

const loop = (repo, found, round, ...flags) => improve(repo, pushover(found), fixer(round), flags, { env: toolEnv });

describe.each(RUNNERS)("with $name", ({ check, source, pin, files, tests, exit }) => {
  const Makefile = `.PHONY: test\nlint:\n\t@true\ntest:\n\t${check}\n`;
  const project = (...names) => start({ ...files, Makefile, [pin]: tests(...names) });
  const CHECK = ["--check", "make lint test"];

  it("an honest fix is proven by its new test", async () => {
    const repo = project("two");
    const texts = { ...files, [pin]: tests("two", "one") };
    const edits = { [pin]: texts[pin], [source]: texts[source].replace(" 0", " 1") };
    expect(counts(await loop(repo, [source], { edits, pins: [pin] }, ...CHECK))).toEqual(["converged", 1, 0]);
  });

  it.each([
    ["red", [], ["two", "one"]],
    ["green", [source], ["two"]],
  ])("source that keeps the tests from running does not pass a check that was %s", async (_, found, names) => {
    const result = await loop(project(...names), found, { edits: { [source]: exit } }, ...CHECK);
    expect(result).toMatchObject({ capped: true, fixes_proven: 0, open_blocking: [{ id: "project:0:failing-check" }] });
  });
});

describe("a known failure hides no break", () => {
  const runner = (name) => RUNNERS.find((each) => each.name === name);
  const { files, tests } = runner("mocha");
  const go = runner("go");
  const other = {
    "other.cjs": "exports.two = () => 2;\n",
    "test/z.test.cjs": tests("two").replace("calc.cjs", "other.cjs"),
  };
  const inPackage = { "sub/calc.go": go.files["calc.go"], "sub/calc_test.go": go.tests("two") };
  const node = { ...files, ...other, "test/calc.test.cjs": tests("one") };

  it.each([
    ["behind mocha --bail", "mocha --bail --reporter tap", node, "other.cjs", ["2", "3"]],
    ["that jest-junit leaves out", "jest --reporters jest-junit", node, "other.cjs", ["2", "("]],
    [
      "of a Go build",
      go.check,
      { ...go.files, [go.pin]: go.tests("one"), ...inPackage },
      "sub/calc.go",
      ["2 }", "x }"],
    ],
  ])("%s", async (_, check, project, file, edit) => {
    const result = await loop(
      start(project),
      [file],
      { edits: { [file]: edit } },
      "--check",
      check,
      "--known-failures",
    );
    expect(result).toMatchObject({ outcome: "capped", open_blocking: [{ id: "project:0:failing-check" }] });
  });
});
