import { describe, expect, it } from "vitest";
import { begin, idAt, report } from "./world.ts";

const panel = (...reviewer) => begin({ reviewer: reviewer.length > 0 ? reviewer : ["claude", "codex"] });
const ask = (count) => ({
  specialists: Array.from({ length: count }, (_, index) => ({ agent: `kit:s${index}`, prompt: "Look." })),
});
const specialist = (text) => ({ kind: "specialist", report: text });

describe("a panel", () => {
  it.each([
    [
      ["claude", "codex:big", "claude"],
      ["claude", "codex:big", "claude #2"],
    ],
    [
      ["claude", "claude", "claude"],
      ["claude", "claude #2", "claude #3"],
    ],
  ])("is asked all at once, each under a name of its own: %j", (reviewers, names) => {
    expect(panel(...reviewers).tasks.map(({ work }) => work.name)).toEqual(names);
  });

  it("merges reports of one defect, keeping the highest severity and who saw it", () => {
    const world = panel()
      .review([report(2, { severity: "minor" }), report(3)])
      .review([report(2, { severity: "critical", title: "Other", suggestion: "Do." }), report(3, { class: "bug" })]);
    expect(world.ids).toEqual([idAt(2), idAt(3)]);
    expect(world.finding(idAt(2))).toMatchObject({
      severity: "critical",
      reporters: ["claude", "codex"],
      suggestion: "Do.",
    });
  });

  it("gives the same findings in whichever order it replies", () => {
    const [first, second] = [[report(2, { title: "A" })], [report(2, { title: "B" }), report(3)]];
    const reversed = panel();
    reversed.review(second, {}, { task: reversed.tasks[1] }).review(first);
    expect(reversed.ledger.findings).toEqual(panel().review(first).review(second).ledger.findings);
  });

  it("has a finding ruled on by those who reported it, and one still-open keeps it open", () => {
    const world = panel()
      .review([report(2), report(3)])
      .review([report(3)])
      .attempt();
    expect(world.tasks.map(({ work }) => work.ids)).toEqual([[idAt(2), idAt(3)], [idAt(3)]]);
    expect(world.review().review([], { [idAt(2)]: "still-open", [idAt(3)]: "still-open" }).work.ids).toEqual([idAt(3)]);
  });

  it("is not clean if one fails, and closes nothing, but keeps what the others found", () => {
    const world = panel()
      .review([report(2)])
      .review()
      .attempt();
    world.fail("unavailable", { task: world.tasks[1] });
    expect(world.result).toBeNull();
    expect(world.review([report(3)]).result).toMatchObject({
      halted: "reviewer-unavailable",
      rounds_run: 1,
      open_blocking: [{ id: idAt(2) }, { id: idAt(3) }],
    });
    expect(
      panel()
        .review([report(2)])
        .stop().ids,
    ).toEqual([idAt(2)]);
  });

  it("rules on what a reviewer who is gone reported", () => {
    expect(
      begin()
        .review([report(2)])
        .attempt()
        .stop()
        .begin({ options: { reviewer: ["codex"] } })
        .review().result.converged,
    ).toBe(true);
  });

  it("of tools cannot close by silence what they never listed", () => {
    const swapped = (reviewer, from, to) =>
      panel(reviewer)
        .review([report(2)], reviewer === "claude" ? {} : null)
        .edit(from, to)
        .stop()
        .begin({ options: { reviewer: ["command:other"] } })
        .audit()
        .review([], null);
    expect(swapped("claude", "two", "2").result.escalation.message).toContain("Run again with claude as a reviewer");
    expect(swapped("command:lint", "one", "1").result.outcome).toBe("escalation");
    expect(swapped("command:lint", "two", "2").result.converged).toBe(true);
    expect(
      swapped("claude", "two", "2")
        .begin({ options: { reviewer: ["claude"] } })
        .review([], "still-open").work.kind,
    ).toBe("fix");
  });

  it("does not let a tool close a parked finding that a model also reported", () => {
    const world = panel("claude", "command:lint")
      .review([report(2)])
      .review([report(2)], null)
      .edit("two", "2")
      .fix("needs-decision");
    expect(world.audit().review().review([], null).result.outcome).toBe("escalation");
  });

  it("closes a minor finding that a model rules on or a tool no longer lists", () => {
    const minors = [report(2), report(3, { severity: "minor" })];
    expect(
      begin()
        .review(minors)
        .attempt()
        .review([], { [idAt(2)]: "resolved", [idAt(3)]: "resolved" }).result.open_minor_count,
    ).toBe(0);
    expect(panel("command:lint").review(minors, null).attempt().audit().review([], null).result.open_minor_count).toBe(
      0,
    );
  });
});

describe("specialists", () => {
  const skill = () => begin({ reviewer: ["skill:kit:audit"], reviewer_model: "big" });

  it("run side by side, and their reports go back to the skill, whose early findings are kept", () => {
    const world = skill().review([report(2), report(4)], {}, ask(2));
    expect(world.tasks.map(({ work }) => work.agent)).toMatchObject([
      { kind: "agent", name: "kit:s0", model: "big" },
      { name: "kit:s1" },
    ]);
    expect(world.reply(specialist("A")).tasks).toHaveLength(1);
    expect(world.reply(specialist("B")).work).toMatchObject({
      kind: "review",
      waves: 1,
      briefings: [
        { agent: "kit:s0", report: "A" },
        { agent: "kit:s1", report: "B" },
      ],
    });
    expect(world.review([report(3), report(4)]).ids).toEqual([idAt(2), idAt(3), idAt(4)]);
    expect(world.ledger.run.round).toBe(1);
  });

  it("past eight, or failed, are reported to the skill and to the user", () => {
    const world = skill().review([], {}, ask(9));
    expect(world.tasks).toHaveLength(8);
    world.fail("outage");
    while (world.work.kind === "specialist") world.reply(specialist("Fine."));
    expect(world.work.briefings.slice(0, 2)).toMatchObject([
      { agent: "kit:s8", report: expect.stringContaining("Not run") },
      { agent: "kit:s0", report: expect.stringContaining("failed") },
    ]);
    expect(world.review().result.notes).toEqual([expect.stringContaining("kit:s8"), expect.stringContaining("kit:s0")]);
  });

  it("halt the run when one is missing", () => {
    expect(skill().review([], {}, ask(2)).fail("unavailable").reply(specialist("A")).result.halted).toBe(
      "reviewer-unavailable",
    );
  });

  it("come in three waves at most, and a fourth request is no review but is reported", () => {
    const world = skill();
    for (let wave = 0; wave < 3; wave++) world.review([], {}, ask(1)).reply(specialist("A"));
    expect(world.review([], {}, ask(1)).tasks[0].problems).toEqual([expect.stringContaining("All 3 waves")]);
    expect(world.review().result.notes).toEqual([expect.stringContaining("kit:s0")]);
  });
});

describe("a panel of a model and a tool", () => {
  const both = () =>
    panel("claude", "command:lint")
      .review([report(2)])
      .review([report(2, { evidence: "The tool's." })], null);

  it("keeps the first reporter's evidence, and takes another's only for want of it", () => {
    expect(both().finding(idAt(2)).evidence).toBe("Seen.");
    const bare = panel().review([report(2, { evidence: "" })]);
    expect(bare.review([report(2)]).finding(idAt(2)).evidence).toBe("Seen.");
  });

  it("takes a tool's finding for a reviewer's once a model has seen it too", () => {
    const world = panel("command:lint", "claude").review([report(2)], null);
    expect(world.review([report(2)]).finding(idAt(2)).origin).toBe("reviewer");
  });

  it("records a rejection that the model agrees with and the tool no longer lists", () => {
    const world = both().fix("rejected").review().review([], null);
    expect(world.finding(idAt(2)).status).toBe("rejected");
  });

  it("lets still-open stand where a reviewer rules both ways, in either order", () => {
    for (const words of [
      ["still-open", "resolved"],
      ["resolved", "still-open"],
    ]) {
      const world = panel("claude")
        .review([report(2)])
        .attempt();
      const rulings = words.map((ruling) => ({ id: idAt(2), ruling, reason: "Torn." }));
      expect(world.reply({ kind: "review", findings: [], rulings, specialists: [] }).result).toBeNull();
    }
  });
});

describe("the user's demand for a fix", () => {
  const demanded = (options) =>
    begin(options)
      .review([report(2)])
      .stop()
      .decide(idAt(2), "fix")
      .begin()
      .review([], "still-open");

  it("is not met by a rejection beside an edit elsewhere", () => {
    expect(demanded().edit("five", "5").fix("rejected").review().finding(idAt(2)).status).toBe("open");
  });

  it("is not met by a bare claim after an attempt that was ruled still open", () => {
    expect(demanded().attempt().review([], "still-open").fix().review().result?.converged).not.toBe(true);
  });

  it("outlasts a critical report under the late bar", () => {
    const world = demanded({ late_block_at: "critical" }).attempt();
    expect(world.review([report(2, { severity: "critical" })], "still-open").finding(idAt(2)).standing).toBe(
      "demanded",
    );
  });
});
