import { describe, expect, it } from "vitest";
import { begin, idAt, report } from "./world.ts";

const broke = (line, more = {}) => report(line, { class: "broke", title: `Broken at ${line}`, ...more });
const BROKE = (line) => idAt(line, "broke");
/** Round 1 fixes line 2, and round 2 fixes line 4. */
const afterTwoFixes = (options = {}) =>
  begin({ max_rounds: 2, ...options })
    .review([report(2)])
    .edit("two", "2")
    .fix()
    .review([report(4, { class: "leak" })])
    .edit("four", "4")
    .fix();

describe("a blocker is introduced", () => {
  it("in lines that a fix wrote, with the way back to before that fix", () => {
    expect(afterTwoFixes().review([broke(4)]).result).toMatchObject({
      introduced: [BROKE(4)],
      tree_state: {
        may_be_worse: true,
        way_back: {
          command: "code-improver undo --to-round 1 --run run-1",
          keeps: [idAt(2)],
          loses: [idAt(4, "leak")],
        },
      },
    });
  });

  it("by the fix that wrote the line, not by the last one", () => {
    expect(afterTwoFixes().review([broke(2)]).result.tree_state.way_back).toMatchObject({
      command: expect.stringContaining("--to-round 0"),
      keeps: [],
    });
  });

  it("anywhere, if the reviewer traces it to the change", () => {
    const { result } = afterTwoFixes().review([broke(7, { caused_by_last_change: true }), broke(8)]);
    expect(result.introduced).toEqual([BROKE(7)]);
  });

  it("by an earlier run's fix, but not by what the user wrote between runs", () => {
    const world = afterTwoFixes().stop().edit("six", "6").edit("2", "II");
    world
      .begin()
      .review([broke(2), broke(4), broke(6)])
      .stop();
    expect(world.result.introduced).toEqual([BROKE(4)]);
    expect(world.result.tree_state.way_back.command).toBe("code-improver undo --to-round 1 --run run-1");
  });

  it("when a fix turns a green check red, but not when it was red from the start", () => {
    const fixed = (green) =>
      begin({ check: ["test"] })
        .check(green)
        .review([report(2)])
        .edit("two", "2")
        .fix();
    expect(fixed(true).check(false).stop().result.introduced).toEqual(["project:0:failing-check"]);
    expect(fixed(true).stop().begin().check(false).stop().result.introduced).toEqual(["project:0:failing-check"]);
    expect(fixed(true).stop().edit("six", "6").begin().check(false).stop().result.introduced).toEqual([]);
    expect(fixed(false).check(false).stop().result.introduced).toEqual([]);
  });

  it("but not in a line that was only indented, nor before any fix, nor if it does not block", () => {
    const world = begin({ max_rounds: 1 }).review([report(2, { caused_by_last_change: true })]);
    world
      .edit("two\nthree", "2\n  three")
      .fix()
      .review([broke(3), broke(2, { severity: "minor" })], "still-open");
    expect(world.result).toMatchObject({
      outcome: "capped",
      introduced: [],
      tree_state: { may_be_worse: false, way_back: null },
    });
  });
});

describe("the way back", () => {
  it("does not stop at a tree whose own damage a lost round had mended", () => {
    const world = begin({ max_rounds: 2 })
      .review([report(2)])
      .edit("two", "2")
      .fix();
    world
      .review([broke(2)])
      .edit("2", "II")
      .edit("six", "6")
      .fix()
      .review([report(6, { class: "leak" })]);
    expect(world.result.tree_state.way_back).toEqual({
      command: "code-improver undo --to-round 0 --run run-1",
      keeps: [],
      loses: [idAt(2)],
    });
  });

  it("is not needed for an unreviewed fix, though the tree may be worse", () => {
    expect(afterTwoFixes().stop().result.tree_state).toMatchObject({ may_be_worse: true, way_back: null });
  });
});

describe("the fixer", () => {
  it("gets what the loop broke first", () => {
    const world = begin()
      .review([report(2)])
      .edit("two", "2")
      .fix()
      .review([report(1), broke(2)]);
    expect(world.work.ids).toEqual([BROKE(2), idAt(1)]);
  });

  it("gets one try at it when the count is not falling, and no second", () => {
    const world = afterTwoFixes({ max_rounds: 9 })
      .review([broke(4)])
      .edit("six", "6")
      .fix();
    expect(world.review([report(6, { class: "race" })]).result.escalation.type).toBe("counts-non-decreasing");
  });

  it("may take the fix back and ask, which is no relocation and no fix", () => {
    const world = afterTwoFixes({ max_rounds: 5 })
      .review([broke(4)])
      .edit("4", "four")
      .fix("needs-decision");
    expect(world.work.ids).toEqual([BROKE(4)]);
    expect(world.review().result).toMatchObject({
      introduced: [],
      fixes_reviewed: 1,
      fix_rounds: 3,
      escalation: { type: "structural-rejection", finding_ids: [idAt(4, "leak")], questions: [{ kind: "taken-back" }] },
    });
  });

  it("that asks without taking it back leaves the blocker introduced", () => {
    const { result } = afterTwoFixes({ max_rounds: 5 })
      .review([broke(4)])
      .fix("needs-decision");
    expect(result).toMatchObject({ introduced: [BROKE(4)], escalation: { questions: [{ kind: "fixer-asks" }] } });
  });
});
