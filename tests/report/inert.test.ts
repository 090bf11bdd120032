import { expect, it } from "vitest";
import { inert } from "../../lib/report/inert.ts";
import { inline } from "../../lib/report/markdown-text.ts";

it.each([
  ["fixes #12", "#12"],
  ["Closes owner/repo#12", "#12"],
  ["resolves gh-12", "gh-12"],
  ["fixes https://example.com/o/r/issues/12", "://"],
  ["see !12", "!12"],
  ["ask @org/team", "@org"],
  ["x [skip ci]", "[skip ci]"],
  ["x [CI SKIP]", "[CI SKIP]"],
  ["x [skip-actions]", "[skip"],
  ["***NO_CI***", "NO_CI"],
  ["x\n\nskip-checks:true", "skip-checks:"],
  ["x\n\nCo-authored-by: A <a@example.com>", "Co-authored-by:"],
  ["x BREAKING CHANGE: y", "BREAKING CHANGE"],
  ["x\n/merge", "/merge"],
])("%j reads the same, and gives no order", (text, order) => {
  expect(inert(text)).not.toContain(order);
  expect(inert(text).replaceAll("\u2060", "")).toBe(text);
});

it("leaves ordinary text and code as they are", () => {
  const text = "# Title\n- src/a.js:2:logic (major, fixed): items[index] != a[0] in /tmp";
  expect(inert(text)).toBe(text);
});

it("keeps a report's line from linking an issue, which a backslash does not", () => {
  expect(inline("fixes #12 and GH-13")).not.toMatch(/#12|GH-13/);
});
