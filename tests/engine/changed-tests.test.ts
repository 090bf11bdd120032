import { describe, expect, it } from "vitest";
import { declarationsInForce } from "../../lib/engine/state/queries.ts";
import { begin, report } from "./world.ts";

const TEST = "src/a.test.js";
const ID = `${TEST}:1:changed-test`;
const WHY = "Halves round to even.";
const ACCEPTED = [{ file: TEST, why: WHY }];
const change = (more = {}) => ({
  class: "changed-test",
  file: TEST,
  line: 1,
  title: "A test was changed",
  evidence: "- old line\n+ new line",
  fingerprint: "one",
  why: WHY,
  ...more,
});

function declare(world, text = "new") {
  const verdicts = world.work.ids.map((id) => ({ id, verdict: "fixed", reason: "Done." }));
  return world.write(TEST, text).reply({ kind: "fix", verdicts, new_files: [TEST], changed_tests: ACCEPTED });
}
const declared = (options = {}, more = {}) =>
  declare(
    begin({ check: ["npm test"], ...options })
      .check(true)
      .review([report(2)]),
  )
    .check(true)
    .audit([change(more)]);

describe("a declared change to a test", () => {
  it("is put to the reviewer, whose ruling accepts it", () => {
    const world = declared();
    expect(world.work.ids).toContain(ID);
    expect(world.review().result).toMatchObject({ converged: true, changed_tests: ACCEPTED });
  });

  it("goes back to the fixer when refused, and is not listed once taken back", () => {
    const world = declared().review([], "still-open");
    expect(world.work).toMatchObject({ kind: "fix", ids: expect.arrayContaining([ID]) });
    expect(world.attempt().check(true).audit().review().result).toMatchObject({ converged: true, changed_tests: [] });
  });

  it("needs every reviewer that gives rulings", () => {
    const world = declare(
      begin({ check: ["npm test"], reviewer: ["claude", "codex"] })
        .check(true)
        .review([report(2)])
        .review(),
    )
      .check(true)
      .audit([change()])
      .review()
      .review([], "still-open");
    expect(world.finding(ID).status).toBe("open");
  });

  it("is not accepted by a tool's silence", () => {
    expect(declared().review([], null).result.escalation).toMatchObject({
      finding_ids: expect.arrayContaining([ID]),
      message: expect.stringContaining("No reviewer in this run gives rulings"),
    });
  });

  it.each([
    ["a test that was red", {}, { wasRed: true }],
    ["--test-changes ask", { test_changes: "ask" }, {}],
  ])("goes straight to the user with its diff, for %s", (_, options, more) => {
    const world = declared(options, more);
    expect(world.result).toMatchObject({
      rounds_run: 1,
      fix_rounds: 1,
      changed_tests: [],
      escalation: { finding_ids: [ID], message: expect.stringMatching(/- old line\n *\+ new line/) },
    });
    world
      .decide(ID, "accept")
      .begin()
      .check(true)
      .audit([change(more)])
      .review();
    expect(world.result).toMatchObject({ converged: true, changed_tests: ACCEPTED });
  });

  it("that the user refuses is the fixer's to take back, whatever the reviewer says", () => {
    const world = declared({}, { wasRed: true }).decide(ID, "fix").begin().check(true);
    expect(world.audit([change({ wasRed: true })]).review().work).toMatchObject({ kind: "fix", ids: [ID] });
  });

  it("is asked about once, and again after another edit, which its declaration does not cover", () => {
    const world = declared()
      .review([report(3), report(5)])
      .attempt()
      .check(true)
      .audit([change()]);
    expect([world.work.ids.includes(ID), declarationsInForce(world.ledger).length]).toEqual([false, 1]);
    world
      .review([report(4)])
      .write(TEST, "newer")
      .fix();
    expect(declarationsInForce(world.ledger)).toEqual([]);
    expect(world.check(true).audit([change({ fingerprint: "two" })]).work.ids).toContain(`${ID}#2`);
  });

  it("is heard when the declaration comes a round after the edit", () => {
    const world = begin({ check: ["npm test"] })
      .check(true)
      .review([report(2)]);
    world
      .write(TEST, "new")
      .fix("fixed", { new_files: [TEST] })
      .check(true);
    world.audit([change({ class: "weakened-test", fingerprint: "undeclared", why: undefined })]).review();
    expect(declare(world).audit([change()]).review().result).toMatchObject({
      converged: true,
      changed_tests: ACCEPTED,
    });
  });
});
