import { expect, test } from "vitest";
import { installHint, matchName } from "../../lib/agents/names.ts";

const available = ["audit", "kit:audit", "kit:reviewer", "other:reviewer", "kit:deep:scan", "kit:Lint", "kit:Lint"];

test.each([
  ["audit", ["audit"]],
  ["kit:reviewer", ["kit:reviewer"]],
  ["/kit:reviewer", ["kit:reviewer"]],
  ["reviewer", ["kit:reviewer", "other:reviewer"]],
  ["scan", ["kit:deep:scan"]],
  ["lint", ["kit:Lint"]],
  ["viewer", []],
  ["absent:audit", []],
  ["constructor", []],
  ["", []],
])("%j stands for %j", (name, matches) => {
  expect(matchName(name, available)).toEqual(matches);
});

test.each([
  ["pr-review-toolkit:review-pr", "claude plugin install pr-review-toolkit@claude-plugins-official"],
  ["kit:audit", "claude plugin install kit@<marketplace>"],
  ["audit", ".claude/skills/"],
  ["$(date):audit", ".claude/skills/"],
])("the hint for the skill %s holds %s", (name, hint) => {
  expect(installHint({ kind: "skill", name })).toContain(hint);
});
