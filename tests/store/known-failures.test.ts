import { expect, test } from "vitest";
import { settingAside } from "../../lib/checks/known-failures.ts";

function isSetAside(stored, file) {
  const name = `${file} > works`;
  const tests = [{ id: `node ${name}`, runner: "node", file, path: ["works"], status: "failed" }];
  return settingAside({ passed: false, failing: [name], seen: { tests } }, [stored]).passed;
}

test.each([
  ["works", "test/a.test.js"],
  ["test/a.test.js > works", "web/test/a.test.js"],
  ["pytest > tests.test_a > works", "tests/test_a.py"],
])("a known failure stored as %s is still set aside in %s", (stored, file) => {
  expect(isSetAside(stored, file)).toBe(true);
});

test("a known failure whose file is gone does not excuse a namesake in another", () => {
  expect(isSetAside("test/a.test.js > works", "test/b.test.js")).toBe(false);
});
