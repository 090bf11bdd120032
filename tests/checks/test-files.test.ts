import { expect, it } from "vitest";
import { testFileMatcher } from "../../lib/checks/test-files.ts";

it("finds tests by convention", () => {
  const tests = ["test.js", "a/b.test.tsx", "a_test.go", "test_a.py", "pkg/tests.py", "Tests/a.swift", "spec/a.rb"];
  const more = ["src/CartTest.java", "src/__snapshots__/a.snap", "conftest.py", "tests/fixtures/page.md"];
  const others = ["src/latest.js", "contest.py", "src/Contest.java", "specs/design.md", "api-spec.yaml", "attest/a.js"];
  expect([...tests, ...more, ...others].filter(testFileMatcher(null))).toEqual([...tests, ...more]);
});

it("takes the user's globs in place of the convention", () => {
  expect(["checks/a.js", "test/a.js"].filter(testFileMatcher(["checks"]))).toEqual(["checks/a.js"]);
});
