import { describe, expect, it } from "vitest";
import { markdownReport } from "../../lib/report/markdown.ts";
import { report, World } from "../engine/world.ts";

describe("the Markdown report", () => {
  it("fits a pull request's body by leaving whole findings out, and counts them", () => {
    const findings = Array.from({ length: 400 }, (_, index) =>
      report(1, { class: `c${index}`, evidence: "x".repeat(900) }),
    );
    const { ledger } = new World().begin().review(findings).stop();
    const text = markdownReport(ledger);
    const shown = text.match(/^### /gm).length;
    expect(text.length).toBeLessThanOrEqual(60_000);
    expect(shown).toBeGreaterThan(40);
    expect(text).toContain(`Left out for length: ${400 - shown} more`);
    expect(text.match(/^```/gm)).toHaveLength(2 * shown);
    expect(text).toContain("| Round 1 | 0 | 400 | 0 | 0 |");
    expect(markdownReport(ledger, Number.POSITIVE_INFINITY).match(/^### /gm)).toHaveLength(400);
  });

  it("says that a run is unfinished, or did not converge", () => {
    const world = new World().begin().review([report(2)]);
    expect(markdownReport(world.ledger)).toContain("**Not finished: fixing, round 1.**");
    expect(markdownReport(world.stop().ledger)).toContain("**Halted (cancelled), NOT converged.**");
  });

  it("leaves out what a fresh start dropped, which may be about other code", () => {
    const world = new World()
      .begin()
      .review([report(2)])
      .stop();
    expect(markdownReport(world.ledger)).toContain("Wrong at 2");
    expect(markdownReport(world.begin({ fresh: true }).review().ledger)).not.toContain("Wrong at 2");
  });

  it("names an agent briefly, not by a long shell line", () => {
    const line = "node /home/someone/tools/review.mjs --profile strict";
    const options = { reviewer: [`command:${line}`] };
    const text = markdownReport(
      new World()
        .begin({ options })
        .review([report(2)])
        .stop().ledger,
    );
    expect(text).toContain("Reviewed by a command agent; the fixer was claude.");
    expect(text).toContain("reported by the reviewer");
    expect(text).not.toContain("review.mjs");
  });

  it("calls a cost that lacks some calls a lower bound", () => {
    const world = new World().begin().review([report(2)], "resolved", { usage: { tokens: 1200, cost_usd: 0.5 } });
    world.attempt({ usage: { tokens: 300, cost_usd: null } });
    expect(markdownReport(world.ledger)).toContain("2 model calls. Cost: at least \\$0.50. Tokens: 1,500.");
  });
});
