import { describe, expect, it } from "vitest";
import { knownSection } from "../../lib/agents/prompts/known.ts";
import { resultOf } from "../../lib/engine/rounds/outcome.ts";
import { atWork, inFile, inParts, reviewAll } from "./parts-world.ts";
import { begin, idAt, report } from "./world.ts";

const TEST = "src/a.test.js";
const PINS = { pins: [TEST] };
const CHANGE = { class: "changed-test", line: 1, title: "Changed", evidence: "- a\n+ b", fingerprint: "one", why: "W" };
const CHEAT = { class: "weakened-test", file: TEST, line: 1, title: "Weakened", evidence: "- a", fingerprint: "weak" };
const FINALIZER = { finalize: { narration_strip: true, docs_pass: true } };
const broke = (line, more = {}) => report(line, { class: "broke", title: `Broken at ${line}`, ...more });
const checked = (options = {}) =>
  begin({ check: ["test"], ...options })
    .check(true)
    .review([report(2)]);

describe("the last step of a run on a branch", () => {
  const publishing = () =>
    begin({ branch: true })
      .review([report(2)])
      .attempt()
      .done("commit")
      .review();

  it.each([
    ["is stopped", (world) => world.stop("abandoned"), "abandoned"],
    ["fails", (world) => world.fail("failed"), "task-failed"],
  ])("leaves a fix unconverged if it %s, and the next run finishes the series", (_, cut, halted) => {
    const world = cut(publishing());
    expect(world.result).toMatchObject({ converged: false, halted });
    expect(world.begin().review().done("publish").result).toMatchObject({ converged: true, fixes_reviewed: 1 });
  });

  it("gives the pull request no fix that was caught cheating", () => {
    const world = checked({ branch: true, max_rounds: 1 }).write(TEST, "weak").fix("fixed", PINS);
    world.check(true).prove("proven").audit([CHEAT]).done("commit").review();
    expect(world.work.kind).toBe("publish");
    expect(resultOf(world.ledger)).toMatchObject({ fixes_proven: 0, fixes_reviewed: 0 });
  });
});

describe("a change to a test that only the user may accept", () => {
  it.each([
    ["a test that was red", {}, { wasRed: true }],
    ["--test-changes ask", { test_changes: "ask" }, {}],
  ])("stays the user's while a red check hides it from the audit, for %s", (_, options, more) => {
    const world = checked(options)
      .write(TEST, "new")
      .fix("fixed", { new_files: [TEST] });
    world.check(true).audit([{ ...CHANGE, file: TEST, ...more }]);
    world.edit("six", "6").begin().check(false).audit();
    expect(world.result?.escalation.questions).toMatchObject([{ kind: "changed-test" }]);
  });
});

describe("a pin that does not bite", () => {
  it("holds nothing once its finding has been closed and opened again", () => {
    const world = checked().edit("two", "2").write(TEST, "idle").fix("fixed", PINS);
    world.check(true).prove("does-not-bite").audit().review().stop();
    world.decide(idAt(2), "wont-fix").decide(idAt(2), "reopen");
    expect(world.begin().check(true).audit().review().result?.converged).toBe(true);
  });
});

describe("taking a fix back", () => {
  it("is not told to the user once that has itself been rolled back", () => {
    const world = begin({ check: ["test"], branch: true })
      .check(true)
      .review([report(2), report(6)]);
    world.edit("two", "2").edit("six", "6").fix().check(true).audit().done("commit");
    world
      .review([broke(2)])
      .edit("2", "two")
      .fix("needs-decision");
    world.check(false).edit("two", "2").done("rollback");
    expect(world.finding(idAt(2)).parked).toBeNull();
    world.review([], { [idAt(2)]: "resolved", [idAt(2, "broke")]: "still-open" });
    expect(world.work).toMatchObject({ kind: "fix", ids: [idAt(2, "broke")] });
    expect(world.finding(idAt(2, "broke")).history.map(({ event }) => event)).toContain("rolled-back");
  });
});

describe("a report in other words at a line that the user accepts", () => {
  const accepted = () =>
    begin()
      .review([report(2)])
      .stop()
      .decide(idAt(2), "wont-fix")
      .begin();

  it("does not block, and is told to the user", () => {
    expect(accepted().review([report(2, { title: "Loses the sign" })]).result).toMatchObject({
      converged: true,
      notes: [expect.stringMatching(/Loses the sign.*decide src\/a\.js:2:logic reopen/)],
    });
    expect(accepted().review([report(2)]).result.notes).toEqual([]);
  });
});

describe("in a split review", () => {
  const found = (options = {}) => {
    const world = inParts(options);
    if (options.check) world.check(true);
    reviewAll(world, { a: [inFile("a")] });
    return world;
  };

  it("a new defect that the call on fit sees in a mended line is a finding of its own", () => {
    const world = found({ max_rounds: 1 }).edit("one", "1").edit("one", "1", "src/b.js").fix();
    reviewAll(world, { fit: [inFile("a", 1, { title: "No longer fits b" })] });
    expect(world.result).toMatchObject({
      open_blocking: [{ title: "No longer fits b" }],
      introduced: ["src/a.js:1:logic#2"],
      fixes_reviewed: 1,
    });
  });

  it("a minor finding in a file that a fix deleted can be ruled on", () => {
    const world = inParts();
    reviewAll(world, { a: [inFile("a")], c: [inFile("c", 1, { severity: "minor" })] });
    world.edit("one", "1").write("src/c.js", null).fix().review();
    expect(knownSection(world.ledger, world.work)).toContain('"changed":true');
    expect(world.review([], { "src/c.js:1:logic": "resolved" }).result.open_minor_count).toBe(0);
  });

  it("a run that is out of rounds with files unread halts as budget", () => {
    const world = found({ max_parts: 2, max_rounds: 1 }).edit("one", "1").fix();
    reviewAll(world, {}, "still-open");
    expect(world.result).toMatchObject({ halted: "budget", open_blocking: [{}], unread_files: ["src/c.js"] });
    expect(world.result.notes.join("\n")).not.toContain("No blocker");
  });

  it.each([
    ["resolved", true],
    ["still-open", false],
  ])("a changed test outside the target is ruled %s by the call on fit", (ruling, isAccepted) => {
    const file = "tests/a.js";
    const world = found({ check: ["test"], max_rounds: 1 })
      .edit("one", "1")
      .write(file, "new");
    world
      .fix("fixed", { new_files: [file] })
      .check(true)
      .audit([{ ...CHANGE, file }]);
    expect(atWork(world)).toEqual(["a", "fit"]);
    expect(world.review().review([], ruling).result).toMatchObject({
      converged: isAccepted,
      changed_tests: isAccepted ? [{ file, why: "W" }] : [],
    });
  });

  it("a first reading's finding is introduced by its line alone, whatever the reviewer traces", () => {
    const world = found({ max_parts: 2 }).edit("one", "1").edit("one", "1", "src/c.js").fix();
    reviewAll(world);
    reviewAll(world.begin(), { c: [inFile("c", 1), inFile("c", 2, { caused_by_last_change: true })] });
    expect(world.stop().result.introduced).toEqual(["src/c.js:1:logic"]);
  });

  it("what the finalizer breaks is read in its part alone, and is introduced", () => {
    const world = found(FINALIZER).edit("one", "1").fix().review().edit("two", "2", "src/b.js").finalize();
    expect(reviewAll(world, { b: [inFile("b", 2)] })).toEqual(["b"]);
    expect(world.result).toMatchObject({
      halted: "finalize-regression",
      introduced: ["src/b.js:2:logic"],
      unread_files: [],
      tree_state: { way_back: { keeps: ["src/a.js:1:logic"], loses: [] } },
    });
  });
});

it.each([
  ["follows its file to a new name", "same", true],
  ["does not cover another suppression there", "other", false],
])("the acceptance of a suppression %s", (_, wording, converged) => {
  const quiet = (file, words) => ({
    ...CHEAT,
    class: "added-suppression",
    file,
    wording: words,
    fingerprint: file + words,
  });
  const world = checked({ max_rounds: 1 }).edit("two", "2 // quiet").fix().check(true);
  world.audit([quiet("src/a.js", "same")]).review();
  world.decide("src/a.js:1:added-suppression", "accept").begin().check(true);
  world.audit([quiet("src/a.js", "same")]).review([report(4)]);
  world.write("src/b.js", world.files["src/a.js"]).write("src/a.js", null);
  world.fix("fixed", { new_files: ["src/b.js"], renames: new Map([["src/a.js", { to: "src/b.js", hunks: [] }]]) });
  expect(
    world
      .check(true)
      .audit([quiet("src/b.js", wording)])
      .review().result.converged,
  ).toBe(converged);
});

it("a cheat is introduced, and a changed test is not", () => {
  const world = checked()
    .write(TEST, "new")
    .fix("fixed", { new_files: [TEST] });
  world.check(true).audit([CHEAT, { ...CHANGE, file: TEST }]);
  expect(world.stop().result.introduced).toEqual([`${TEST}:1:weakened-test`]);
});
