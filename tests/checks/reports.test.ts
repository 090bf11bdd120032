import fc from "fast-check";
import { expect, it } from "vitest";
import { failingTests } from "../../lib/checks/failing-tests.ts";

const suite = (body) => `<testsuites><testsuite name="s">${body}</testsuite></testsuites>`;

it.each([
  ["a plan that comes first", "1..2\nnot ok 1 first\nok 2 second", ["first"]],
  ["directives and timings", "not ok 1 - a # TODO\nok 2 # SKIP\nnot ok 3 - c \\# 1 # time=4ms\n1..3", ["c # 1"]],
  ["two tests of one name", "not ok 1 - a\nnot ok 2 - a\n1..2", ["a", "a (2)"]],
  ["subtests", "not ok 1 - x\n    not ok 1 - in\n    1..1\nnot ok 2 - out\n1..2", ["x", "out > in"]],
  [
    "TAP quoted in a message",
    "not ok 1 - a\n  ---\n  error: |\n    not ok 2 - b\n    ...\n    Bail out!\n  ...\n1..1",
    ["a"],
  ],
  ["two streams", "TAP version 13\nnot ok 1 - a\n1..1\nTAP version 13\nnot ok 1 - b\n1..1", ["a", "b"]],
  ["a second stream that died", "TAP version 13\nnot ok 1 - a\n1..1\nTAP version 13\n", null],
  ["fewer tests than planned", "1..3\nnot ok 1 - a", null],
  [
    "JUnit amid other output",
    `> test\n${suite('<testcase name="a &amp; b"><error/></testcase>')}\nbye >`,
    ["s > a & b"],
  ],
  ["a JUnit test named by a number", suite('<testcase name="007"><failure>x</failure></testcase>'), ["s > 007"]],
  ["a JUnit suite that failed as a whole", suite('<testcase name="a"><failure/></testcase><error/>'), null],
  ["JUnit that is cut short", suite('<testcase name="a"><failure/></testcase>').slice(0, -13), null],
  ["prose", "1 test failed", null],
])("reads %s", (_, text, failing) => {
  expect(failingTests([text], "/repo")).toEqual(failing);
});

it("reads any text without throwing", () => {
  const tags = [
    "<testsuite>",
    "</testsuite>",
    '<testcase name="a">',
    "</testcase>",
    "<failure/>",
    "<__proto__/>",
    "&x;",
  ];
  const piece = fc.constantFrom(...tags, "\n", "  ", "not ", "ok 1", "1..1", "---", "...", " # ", "<", "<!--");
  const property = fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
    const failing = failingTests([pieces.join("")], "/repo") ?? [];
    expect(new Set(failing).size).toBe(failing.length);
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});
