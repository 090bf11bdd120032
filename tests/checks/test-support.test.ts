import { expect, it } from "vitest";
import { supportAmong } from "../../lib/checks/audit/support.ts";
import { testFileMatcher } from "../../lib/checks/test-files.ts";

async function isSupport(path, files, target = ".") {
  const tree = {
    list: async () => Object.keys(files),
    read: async (_, paths) => new Map(paths.map((each) => [each, files[each]])),
  };
  const edited = [{ path, status: "modified", oldText: files[path] }];
  return (await supportAmong({ tree }, edited, { target }, testFileMatcher(null))).length > 0;
}

const SUM = { "src/sum.js": 'exports.sum = (a, b) => { if (!b) throw new Error("we expect b"); return a - b; };' };
const test = (body, ...imports) => ({
  "test/sum.test.js": `${["sum", ...imports].map((name) => `const { ${name.split("/").at(-1)} } = require("../src/${name}.js");\n`).join("")}test("sums", () => {\n  ${body}\n});\n`,
});
const SAME = "exports.same = (a, b) => { if (a !== b) throw new Error(); };";
const GO = { "go.mod": "", "sum.go": "package m\nfunc Sum(a, b int) int { panic(1) }" };

it.each([
  ["fixtures/s.expected.txt", { ...SUM, ...test('assert.equal(sum(1, 2), read("fixtures/s.expected.txt"));') }],
  [
    "fixtures/sum.json",
    {
      ...SUM,
      "src/main.js": 'require("./sum.js")',
      "eslint.config.js": 'module.exports = [{ ignores: ["fixtures"] }];',
      "scripts/update.js": 'write("fixtures/sum.json")',
      ...test('assert.equal(sum(1, 2), require("../fixtures/sum.json"));'),
    },
  ],
  ["cases/one.out", { ...SUM, ...test('for (const name of list("cases")) assert.equal(sum(1, 2), read(name));') }],
  ["src/test-utils/expect.js", { ...SUM, ...test("expect(sum(1, 2), 3);", "test-utils/expect") }],
  ["src/same.js", { ...SUM, "src/same.js": SAME, ...test("same(sum(1, 2), 3);", "same") }],
  [
    "src/testing/same.js",
    { ...SUM, "src/testing/index.js": 'require("./same.js")', ...test("same(sum(1, 2), 3);", "testing/index") },
  ],
  [
    "pkg/compare.py",
    {
      "pkg/calc.py": "",
      "pkg/compare.py": "def same(a, b):\n    assert a == b\n",
      "tests/test_a.py": "from pkg import calc, compare\ndef test_a():\n    compare.same(calc.add(1, 2), 3)\n",
    },
  ],
  [
    "same.go",
    {
      ...GO,
      "same.go": 'package m\nimport "testing"\nfunc same(t *testing.T, a, b int) {}',
      "sum_test.go": "package m\nfunc TestSum(t *testing.T) {\n\tsame(t, Sum(1, 2), 3)\n}",
    },
  ],
  ["src/cases.js", { ...SUM, ...test("assert.equal(sum(1, 2), cases.three);", "cases") }],
  ["src/helpers.js", { ...SUM, ...test("assert.ok(helpers.same(sum(1, 2), 3));", "helpers") }],
  ["src/same.rs", { "src/lib.rs": "pub fn sum() {}\n#[cfg(test)]\nmod same;\n" }],
])("%s is test support", async (path, files) => {
  expect(await isSupport(path, { [path]: "", ...files })).toBe(true);
});

it.each([
  ["a library's only module", "src/sum.js", { ...SUM, ...test("assert.equal(sum(1, 2), 3);") }],
  [
    "one that tests reach through a helper",
    "src/sum.js",
    { ...SUM, "src/testing.js": 'require("./sum.js")', ...test("testing();", "testing") },
  ],
  ["one that a test only expects not to throw", "src/sum.js", { ...SUM, ...test("sum(1, 2);") }],
  ["one that a helper judges", "src/sum.js", { ...SUM, "src/same.js": SAME, ...test("same(sum(1, 2), 3);", "same") }],
  [
    "a validator that is itself on trial",
    "src/same.js",
    { ...SUM, "src/same.js": SAME, ...test("same(sum(1, 2), 3);\n  assert.throws(() => same(1, 2));", "same") },
  ],
  [
    "a helper that the product uses too",
    "src/testing.js",
    { ...SUM, "src/main.js": 'require("./testing")', ...test("testing(sum(1, 2));", "testing") },
  ],
  [
    "a test library's entry",
    "src/testing.js",
    { ...SUM, "package.json": '{"main": "src/testing.js"}', ...test("testing(sum(1, 2));", "testing") },
  ],
  [
    "data that the product reads",
    "locales/fr.json",
    { "src/sum.js": 'read("locales", name)', ...test('assert.equal(sum(), read("locales/fr.json"));') },
  ],
  [
    "data that is itself on trial",
    "schema.json",
    { ...SUM, "test/a.test.js": 'assert.ok(read("schema.json").title);' },
  ],
  [
    "a manual that a test holds to the code",
    "README.md",
    { ...SUM, ...test('assert.match(read("README.md"), sum());') },
  ],
  [
    "a module of helpers with tests of its own",
    "src/helpers.js",
    { ...SUM, "test/helpers.test.js": 'require("../src/helpers.js");\nrequire("../src/sum.js");' },
  ],
  ["a Go function", "sum.go", { ...GO, "sum_test.go": "func TestSum(t *testing.T) {\n\tSum(1, 2)\n}" }],
  [
    "a Rust module with tests of its own",
    "src/sum.rs",
    { "src/lib.rs": "mod sum;", "src/sum.rs": "fn sum() { assert!(x) }\n#[test]\nfn sums() {\n  sum();\n}" },
  ],
])("%s is not", async (_, path, files) => {
  expect(await isSupport(path, { [path]: "", ...files })).toBe(false);
});

it("what tests alone use is support if it lies outside the target", async () => {
  const files = { ...SUM, "src/three.js": "", ...test("assert.equal(sum(1, 2), three);", "three") };
  expect(await isSupport("src/three.js", files, "src/sum.js")).toBe(true);
  expect(await isSupport("src/three.js", files, "src")).toBe(false);
});
