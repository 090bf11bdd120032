import fc from "fast-check";
import { expect, it } from "vitest";
import { runCheck } from "../../lib/checks/run-check.ts";
import { identify } from "../../lib/checks/runners/identity.ts";
import { JunitReader } from "../../lib/checks/runners/junit.ts";
import { TapReader } from "../../lib/checks/runners/tap.ts";
import { makeFolder } from "../support/repo.ts";
import { checkSettings } from "./project.ts";

const suite = (body) => `<testsuites><testsuite name="s">${body}</testsuite></testsuites>`;

it.each([
  ["a plan that comes first", "1..2\nnot ok 1 first\nok 2 second", ["first"]],
  ["directives and timings", "not ok 1 - a # TODO\nok 2 # SKIP\nnot ok 3 - c \\# 1 # time=4ms\n1..3", ["c # 1"]],
  ["two tests of one name", "not ok 1 - a\nnot ok 2 - a\n1..2", ["a", "a #2"]],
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
])("reads %s", async (_, text, failing) => {
  const result = await runCheck({ settings: checkSettings() }, "cat text; exit 1", makeFolder({ text }));
  expect(result.failing).toEqual(failing);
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
    const readers = [new TapReader(), new JunitReader()];
    for (const line of pieces.join("").split("\n")) for (const reader of readers) reader.line(line);
    const results = readers.flatMap((reader) => reader.reports()).flatMap((report) => report.results);
    const ids = identify("tap", results, "/repo").map(({ id }) => id);
    expect(new Set(ids).size).toBe(ids.length);
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});
