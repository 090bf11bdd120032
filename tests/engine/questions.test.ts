import { expect, it } from "vitest";
import { readFix } from "../../lib/agents/replies/normalise.ts";
import { shortened } from "../../lib/claude-code/workflow/shorten.ts";
import { headline } from "../../lib/engine/wording.ts";
import { htmlReport } from "../../lib/report/html/page.ts";
import { markdownReport } from "../../lib/report/markdown.ts";
import { begin, report } from "./world.ts";

function asked(count, length, options = {}) {
  const reports = Array.from({ length: count }, (_, at) =>
    report(2, { class: `kind-${at}`, evidence: "e".repeat(9000) }),
  );
  const world = begin(options).review(reports);
  const verdicts = world.work.ids.map((id, at) => ({
    id,
    verdict: "needs-decision",
    reason: `${"r".repeat(length)} reason ${at} ends`,
    options: [{ option: "Keep <b>it</b>", consequence: `option ${at} ends` }, "Drop it"],
    advice: `advice ${at} ends`,
  }));
  return world.reply(readFix({ verdicts }, "/repo"));
}

it("sets out a long question whole, before its evidence and how to answer, in every format", () => {
  const { ledger, result } = asked(1, 12_000);
  for (const text of [result.escalation.message, markdownReport(ledger), htmlReport(ledger, [])]) {
    const parts = ["reason 0 ends", "option 0 ends", "Drop it", "advice 0 ends", "Evidence", "How to answer"];
    const places = parts.map((part) => text.indexOf(part));
    expect(places).not.toContain(-1);
    expect(places).toEqual(places.toSorted((one, other) => one - other));
  }
  expect(htmlReport(ledger, [])).not.toContain("<b>it</b>");
});

it.each([
  [3, 100, 3, 3],
  [2, 2400, 2, 0],
  [6, 2400, 2, 0],
  [1, 12_000, 0, 0],
])(
  "fits %i questions of %i characters in the workflow's result, and cuts none in two",
  (count, length, whole, asData) => {
    const short = shortened(asked(count, length).result);
    const { message, questions } = short.escalation;
    expect(JSON.stringify(short, null, 2).length).toBeLessThan(8000);
    for (const part of [/^Question/gm, /reason \d ends/g, /advice \d ends/g])
      expect(message.match(part) ?? []).toHaveLength(whole);
    expect(questions).toHaveLength(asData);
    expect(message).not.toContain("eee");
    expect(message).toContain("status.md");
  },
);

it("names each cause in the headline", () => {
  const world = begin()
    .review([report(2), report(1, { file: "other.txt" })])
    .fix("needs-decision");
  expect(headline(world.result)).toBe(
    "Needs your decision: a fix needs a choice that is yours to make, and a blocker lies outside the files that may be changed. NOT converged.",
  );
});

it("takes a path for unplaced on the word of code alone", () => {
  const kindOf = (more) => begin().review([report(1, { file: "a.js", ...more })]).result.escalation.questions[0].kind;
  expect([kindOf({ unplaced: true }), kindOf({ evidence: "The repository has no such file." })]).toEqual([
    "not-placed",
    "out-of-scope",
  ]);
});

it("names an agent by its role, not by its shell line", () => {
  const { result, ledger } = asked(1, 10, { reviewer: ["command:node tools/review.js --strict"] });
  expect(result.escalation.message).toContain("reported by the reviewer:");
  expect(htmlReport(ledger, []).split('id="cost"')[0]).not.toContain("tools/review.js");
});
