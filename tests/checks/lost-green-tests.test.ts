import { expect, it } from "vitest";
import { lostTests } from "../../lib/checks/audit/lost-tests.ts";

const lost = (files, atStart = [], now = []) =>
  lostTests(
    files.map(([path, oldText, newText]) => ({ path, oldText, newText })),
    atStart,
    now,
  ).map(({ name, how }) => `${name} ${how}`);

const LANGUAGES = [
  ["JavaScript", (name, body) => `it("${name}", () => {\n  ${body}\n});\n`, "expect(add(1, 2)).toBe(3);"],
  ["Python", (name, body) => `def ${name}():\n    ${body}\n`, "assert add(1, 2) == 3"],
  ["Go", (name, body) => `func T${name.slice(1)}(t *testing.T) {\n\t${body}\n}\n`, "if Add(1, 2) != 3 { t.Fail() }"],
  ["Rust", (name, body) => `#[test]\nfn ${name}() {\n    ${body}\n}\n`, "assert_eq!(add(1, 2), 3);"],
  ["Java", (name, body) => `@Test\nvoid ${name}() {\n  ${body}\n}\n`, "assertEquals(3, add(1, 2));"],
];

it.each(LANGUAGES)("tells a lost test from a renamed or moved one in %s", (_, test, assertion) => {
  const old = test("test_a", assertion);
  const after = (text) => lost([["a", old, text]]).map((each) => each.slice("test_a ".length));
  expect(after(test("test_b", assertion))).toEqual([]);
  expect(after(old + test("test_b", assertion))).toEqual([]);
  expect(
    lost([
      ["a", old, undefined],
      ["b", undefined, test("test_b", assertion)],
    ]),
  ).toEqual([]);
  expect(after("")).toEqual(["is gone"]);
  expect(after(test("test_b", assertion.replace("1, 2", "3, 0")))).toEqual(["is gone"]);
  expect(after(test("test_a", "add(1, 2);"))).toEqual(["asserts nothing"]);
  expect(after(test("test_a", `// ${assertion}`))).toEqual(["asserts nothing"]);
  expect(after(test("test_a", `return\n    ${assertion}`))).toEqual(["asserts nothing"]);
});

it("lets a test hand its assertion to a helper", () => {
  const helper = "def same(a, b):\n    assert a == b\n";
  const old = "def test_a():\n    assert add(1, 2) == 3\n";
  expect(lost([["a", old, `${helper}def test_a():\n    same(add(1, 2), 3)\n`]])).toEqual([]);
});

it("goes by the runner's names for tests that are made from data", () => {
  const ran = (...names) => names.map((name) => ({ id: name, file: "a", path: [name], status: "passed" }));
  expect(lost([], ran("adds 1", "adds 2"), ran("adds 1"))).toEqual(["adds 2 is gone"]);
  expect(lost([], ran("at 10:00"), ran("at 10:01"))).toEqual([]);
  expect(lost([], ran("adds"), [{ ...ran("adds")[0], status: "skipped" }, ...ran("new")])).toEqual(["adds is skipped"]);
});
