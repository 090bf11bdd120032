import { describe, expect, it } from "vitest";
import { phaseOf } from "../../lib/engine/state/phase.ts";
import { report, World } from "./world.ts";

const PLAN = "# Goal\nsell\n## Steps\nfirst\nsecond\nthird";
const flaw = (line, more = {}) => report(line, { file: "PLAN.md", ...more });
const personas = (world) => world.tasks.map(({ work }) => work.persona);
const revise = (world, from) => world.edit(from, `${from}, revised`, "PLAN.md").fix();

function plan({ rounds = 3, ...given } = {}) {
  const settings = { from_draft: true, interview_used: false, panel: false, ...given };
  const world = new World();
  if (settings.from_draft) world.write("PLAN.md", PLAN);
  return world.begin({
    options: { max_rounds: rounds },
    basics: { mode: "plan", target: "PLAN.md", scope: ["PLAN.md"], plan: settings },
  });
}

describe("a plan", () => {
  it("is drafted first, and a draft that wrote nothing is asked for again", () => {
    const drafted = { kind: "fix", verdicts: [], new_files: [] };
    const world = plan({ from_draft: false }).reply(drafted);
    expect(phaseOf(world.ledger)).toBe("drafting");
    expect(world.tasks[0].problems).toEqual([expect.stringContaining("has not been written")]);
    expect(personas(world.write("PLAN.md", PLAN).reply(drafted))).toEqual(["engineer"]);
  });

  it.each([
    [1, ["engineer"]],
    [3, ["engineer", "integrity", "operations"]],
    [9, ["engineer", "integrity", "operations", "deep-operations"]],
  ])("converges in %i rounds only once each persona that they allow has found it clean", (rounds, expected) => {
    const world = plan({ rounds });
    const heard = [];
    while (!world.result) {
      heard.push(...personas(world));
      world.review();
    }
    expect(heard).toEqual(expected);
    expect(world.result.converged).toBe(true);
  });

  it("is heard by all three at once with a panel, and by all three again after a revision", () => {
    const world = plan({ panel: true });
    expect(personas(world)).toEqual(["engineer", "integrity", "operations"]);
    revise(
      world
        .review([flaw(4)])
        .review()
        .review(),
      "first",
    );
    expect(personas(world)).toEqual(["engineer", "integrity", "operations"]);
    expect(world.review().review().review().result).toMatchObject({ converged: true, rounds_run: 2 });
  });

  it("has its findings anchored to headings, and ruled on by the next persona", () => {
    const world = revise(plan().review([flaw(4)]), "first");
    expect(world.finding("PLAN.md:4:logic").heading).toBe("Steps");
    expect(world.work).toMatchObject({ persona: "integrity", ids: ["PLAN.md:4:logic"] });
  });

  it.each([
    ["resolved", [], "converged"],
    ["still-open", [], "capped"],
    ["resolved", [flaw(6, { class: "security" })], "capped"],
  ])("gets a closing review of its last revision: %s with %j is %s", (ruling, findings, outcome) => {
    const world = revise(plan({ rounds: 1 }).review([flaw(4)]), "first");
    expect(world.work).toMatchObject({ purpose: "closing", persona: null });
    expect(world.review(findings, ruling).result.outcome).toBe(outcome);
  });

  it("does not converge on the author's word that it is fixed", () => {
    const world = plan({ rounds: 1 }).review([flaw(4)]);
    expect(world.fix().review().result).toMatchObject({ capped: true, open_blocking: [{ id: "PLAN.md:4:logic" }] });
  });

  it("does not escalate because each persona finds something new", () => {
    const world = plan();
    for (const [index, word] of ["first", "second", "third"].entries())
      revise(world.review([flaw(4 + index, { class: word })]), word);
    expect(world.review().result.converged).toBe(true);
  });

  it("hears the other personas before it asks the user for a decision", () => {
    const world = plan().review([flaw(4)]);
    expect(personas(world.fix("needs-decision"))).toEqual(["integrity"]);
    expect(world.review().review().result.escalation.type).toBe("structural-rejection");
  });

  it("takes a finding that cites the code as one about the plan", () => {
    const world = plan().review([report(2)]);
    expect(world.work).toMatchObject({ kind: "fix", ids: ["PLAN.md:0:logic"] });
    expect(world.finding("PLAN.md:0:logic").evidence).toBe("src/a.js:2: Seen.");
  });

  it("halts when the author changes anything else, or deletes the plan", () => {
    const flawed = () => plan().review([flaw(4)]);
    expect(flawed().edit("one", "1").fix().result.halted).toBe("scope-violation");
    expect(flawed().write("PLAN.md", null).fix().result.halted).toBe("fixer-failed");
  });

  it("is not converged by force_done, even on its last clean review", () => {
    const world = plan({ rounds: 1 }).review([], "resolved", { controls: { signal: "force_done", notes: [] } });
    expect(world.result).toMatchObject({ converged: false, halted: "force-done" });
  });
});

describe("a revision", () => {
  it("takes all findings at once, in the phase of reviewing", () => {
    const world = plan().review(Array.from({ length: 30 }, (_, at) => flaw(4, { class: `kind-${at}` })));
    expect([world.work.ids.length, phaseOf(world.ledger)]).toEqual([30, "reviewing"]);
  });

  it("that goes back to an earlier plan escalates", () => {
    const world = revise(plan().review([flaw(4)]), "first").review([flaw(4, { class: "security" })]);
    expect(world.edit("first, revised", "first", "PLAN.md").fix().result.escalation.type).toBe("relocation");
  });

  it("is followed by the fourth persona alone, after a panel", () => {
    expect(personas(plan({ panel: true, rounds: 4 }).review().review().review())).toEqual(["deep-operations"]);
  });

  it("is asked for in the reviewer's own words when a finding names no file", () => {
    const world = plan().review([report(0, { file: "" })]);
    expect(world.finding("PLAN.md:0:logic").evidence).toBe("Seen.");
  });
});
