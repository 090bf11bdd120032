import { expect, it } from "vitest";
import { headingAbove } from "../../lib/engine/findings/lines.ts";
import { planSubject } from "../../lib/request/plan/subject.ts";
import { makeFolder } from "../support/repo.ts";

const PLAN = "# Add coupons\nWhy\n## Steps\nOne\n";

it.each([
  ["no-break spaces", PLAN.replaceAll(" ", "\u00a0"), 0],
  ["CR alone", PLAN.replaceAll("\n", "\r"), 0],
  ["CRLF and a byte-order mark", `\uFEFF${PLAN.replaceAll("\n", "\r\n")}`, 0],
  ["indented and closed headings", PLAN.replace(/^#.*/gm, " $& ##"), 0],
  ["front matter", `---\n# a comment\n---\n${PLAN}`, 3],
  ["a fence within a fence", `~~~\n\`\`\`\n# a comment\n~~~\n${PLAN}`, 4],
])("a plan with %s has the topic and the headings of a plain one", async (_, text, offset) => {
  const request = { cwd: makeFolder({ "PLAN.md": text }).root, topic: "", fromDraft: true, options: {} };
  expect((await planSubject(request)).topic).toBe("Add coupons");
  expect([2, 4].map((line) => headingAbove(line + offset, text.split("\n")))).toEqual(["Add coupons", "Steps"]);
});
