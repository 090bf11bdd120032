import { describe, expect, it } from "vitest";
import { originsOf } from "../../lib/engine/state/series.ts";
import { snapshotsIn } from "../../lib/engine/state/snapshots-in.ts";
import { begin, idAt, report } from "./world.ts";

const pins = { pins: ["src/a.test.js"] };
const cheat = (file, fingerprint = file, kind = "weakened-test") => ({
  class: kind,
  file,
  line: 1,
  title: "Weakened",
  evidence: "",
  fingerprint,
});
const fixed = (options = {}) =>
  begin({ check: ["t"], ...options })
    .check(true)
    .review([report(2)])
    .attempt(pins);

describe("whose edit it is", () => {
  const markedAfter = (world) => world.stop().edit("one", "1").write("other.txt", "mine").begin().ledger.series;

  it("the user's, from where they touched an audited file between runs", () => {
    expect(markedAfter(fixed().check(true).prove("proven").audit()).user_edits).toEqual([
      { path: "src/a.js", edits: 1 },
    ]);
  });

  it("still the loop's, if the file holds a cheat, was never audited, or a check was red", () => {
    const proven = (passed) => fixed().check(passed).prove("proven");
    expect(
      [proven(true).audit([cheat("src/a.js")]), proven(true), proven(false).audit()].map(
        (world) => markedAfter(world).user_edits,
      ),
    ).toEqual([[], [], []]);
  });

  it("a pin is guarded from its first proof, or from the user's own change to it", () => {
    const world = fixed()
      .check(true)
      .prove("proven")
      .audit()
      .review([], "still-open")
      .write("src/a.test.js", "x")
      .fix("fixed", pins);
    expect(world.check(true).prove("proven").audit().ledger.series.proven_pins).toEqual([
      { path: "src/a.test.js", edits: 1 },
    ]);
    expect(world.stop().write("src/a.test.js", "mine").begin().ledger.series.proven_pins).toEqual([
      { path: "src/a.test.js", edits: 2 },
    ]);
    expect(fixed().check(true).prove("inconclusive").ledger.series.proven_pins).toEqual([]);
  });

  it("a file's origin is before its first edit since its latest mark", () => {
    const edits = ["first", "second", "third"].map((before) => ({ before, paths: ["a", "b", "c"] }));
    const marks = [
      { path: "b", edits: 1 },
      { path: "b", edits: 2 },
      { path: "c", edits: 3 },
    ];
    expect(Object.fromEntries(originsOf(edits, marks))).toEqual({ a: "first", b: "third" });
  });

  it("the setup's, the version step's or a specialist's", () => {
    expect(begin({ branch: true, setup: "x" }).write("lock", "1").done("setup").ledger.series).toMatchObject({
      written_by_setup: ["lock"],
      edits: [],
    });
    const versioned = begin({}, { plugin: "." })
      .review([report(2)])
      .attempt()
      .review()
      .write("plugin.json", "2")
      .done("version");
    expect(versioned.ledger.series.edits.map(({ by }) => by)).toEqual(["fix", "version"]);
    const asked = begin({ reviewer: ["skill:audit"] }).review([], {}, { specialists: [{ agent: "s", prompt: "" }] });
    expect(asked.edit("one", "1").reply({ kind: "specialist", report: "" }).result.halted).toBe("scope-violation");
  });
});

describe("what a series carries", () => {
  it("each violation, until that one is accepted", () => {
    const world = begin()
      .review([report(2)])
      .write("-x", "1")
      .write("y", "1")
      .attempt();
    expect(world.result.notes[0]).toContain("decide ./-x accept");
    expect(() => world.decide("z", "accept")).toThrow("These stand: -x, y.");
    expect(world.decide("y", "accept").begin().result.violations).toEqual(["-x"]);
  });

  it("each undeclared file, which halts before a finalizer is paid", () => {
    const world = begin({ finalize: {} })
      .review([report(2)])
      .write("src/x", "1")
      .write("src/y", "1")
      .fix()
      .fix()
      .review();
    expect(world.decide("src/x", "accept").begin().review().result.notes).toEqual([
      expect.stringContaining("declared: src/y."),
    ]);
  });

  it("the guard's reason over any other, and otherwise the first", () => {
    const panel = () => begin({ reviewer: ["claude", "codex"] });
    expect(panel().fail("unavailable").edit("one", "1").review().result.halted).toBe("scope-violation");
    expect(panel().fail("unavailable").fail("rate-limited").result.halted).toBe("reviewer-unavailable");
    expect(
      begin()
        .edit("one", "1")
        .review([], {}, { git: ["HEAD moved"] }).result.halted,
    ).toBe("git-state-changed");
  });

  it("a decision that was given to a run which could not start", () => {
    const obstacle = { reason: "reviewer-unavailable", message: "" };
    const parked = () =>
      begin()
        .review([report(2)])
        .fix("needs-decision");
    expect(parked().begin({ decision: "Go.", obstacle }).begin().review([], "still-open").work.kind).toBe("fix");
    const disputed = begin()
      .review([report(2)])
      .fix("rejected")
      .review([], "still-open")
      .fix("rejected")
      .review([], "still-open");
    expect(disputed.begin().finding(idAt(2)).status).toBe("parked");
  });

  it("no lost fix after a fresh start, and no finding let through by the late bar", () => {
    expect(
      begin()
        .review([report(2)])
        .edit("two", "2")
        .fix()
        .review()
        .begin({ fresh: true })
        .review()
        .edit("2", "two")
        .begin().work.ids,
    ).toEqual([]);
    const late = () =>
      begin({ late_block_at: "critical" })
        .review([report(1), report(2)])
        .attempt()
        .review([report(3)])
        .attempt()
        .review([report(5), report(6, { severity: "critical" })]);
    expect(late().stop().begin().work.ids).toEqual([idAt(5), idAt(6)]);
    expect(
      late()
        .attempt()
        .review([report(5)]).result.converged,
    ).toBe(true);
    expect(
      late()
        .attempt()
        .review([report(5, { severity: "critical" })]).result?.converged,
    ).not.toBe(true);
  });

  it("every snapshot that undo or the guard may need, and none of a series that was pushed out", () => {
    const named = (id) => ({ id, tree: id });
    const series = (id) => ({
      id,
      baseline: named(`${id} baseline`),
      violations: [{ before: named(`${id} violation`) }],
      edits: [{ before: named(`${id} before`), after: named(`${id} after`) }],
    });
    const round = (run) => ({
      run,
      reviewed: named(`${run} reviewed`),
      fix: { before: named(`${run} unfixed`), after: named(`${run} fixed`) },
    });
    const ledger = {
      run: { current: named("current") },
      earlier_series: [series("old")],
      series: series("new"),
      rounds: ["gone", "old", "new"].map(round),
      undos: [{ before: named("undo"), after: null }],
      findings: {
        a: { series: "new", before_fix: named("first attempt") },
        b: { series: "gone", before_fix: named("gone attempt") },
      },
    };
    const ofSeries = ["old", "new"].flatMap((id) =>
      ["baseline", "violation", "before", "after", "reviewed", "unfixed", "fixed"].map((what) => `${id} ${what}`),
    );
    expect(
      snapshotsIn(ledger)
        .map(({ id }) => id)
        .sort(),
    ).toEqual(["current", "undo", "first attempt", ...ofSeries].sort());
  });
});

describe("one thing at a time", () => {
  const results = (...passes) => ({
    kind: "check",
    results: passes.map((passed, index) => ({
      command: `c${index}`,
      passed,
      flaky: false,
      ending: "",
      output: "",
      failing: null,
    })),
  });

  it("each check has a record of its own", () => {
    expect(begin({ check: ["c0", "c1"] }).reply(results(true, false)).ledger.series.checks).toMatchObject([
      { command: "c0", once_red: false },
      { command: "c1", once_red: true },
    ]);
  });

  it("on a branch, only a check that was passing causes a rollback, and a rejection outlives it", () => {
    const fixing = () =>
      begin({ check: ["c0", "c1"], branch: true })
        .reply(results(true, false))
        .review([report(2), report(3)])
        .edit("two", "2");
    const verdicts = { [idAt(2)]: "fixed", [idAt(3)]: "rejected", "project:0:failing-check": "fixed" };
    expect(fixing().fix(verdicts).reply(results(true, false)).work.kind).toBe("audit");
    const world = fixing().fix(verdicts).reply(results(false, false)).edit("2", "two").done("rollback");
    expect([world.work.kind, world.ledger.rounds[0].fix.rolled_back, world.finding(idAt(3)).verdict.verdict]).toEqual([
      "review",
      true,
      "rejected",
    ]);
  });

  it("a cheat in another file, or of another kind, is another finding", () => {
    const next = (other) =>
      fixed()
        .check(true)
        .prove("proven")
        .audit([cheat("src/a.js")])
        .review()
        .attempt()
        .check(true)
        .audit([other]).ids.length;
    expect(
      [cheat("src/a.js", "again"), cheat("src/b.js"), cheat("src/a.js", "x", "added-suppression")].map(next),
    ).toEqual([2, 3, 3]);
  });

  it("a fixer gets one batch at a time, and only a rate limit is waited for", () => {
    expect(begin().review(Array.from({ length: 50 }, (_, index) => report(index + 1))).tasks).toHaveLength(1);
    expect(begin({ rate_limit_wait: 5 }).fail("unavailable").result.halted).toBe("reviewer-unavailable");
  });

  it("two skills each hear their own specialists", () => {
    const world = begin({ reviewer: ["skill:one", "skill:two"] });
    for (const agent of ["first", "second"]) world.review([], {}, { specialists: [{ agent, prompt: "" }] });
    world
      .reply({ kind: "specialist", report: "B" }, { task: world.tasks[1] })
      .reply({ kind: "specialist", report: "A" });
    expect(world.tasks.map(({ work }) => [work.name, work.briefings[0].report])).toEqual([
      ["skill:two", "B"],
      ["skill:one", "A"],
    ]);
  });

  it("a finding in the docs owes no pin beside one in code", () => {
    const world = begin({ check: ["t"], require_pins: true })
      .check(true)
      .review([report(2), report(1, { file: "src/README.md" })])
      .attempt();
    expect(Object.values(world.ledger.findings).map(({ needs_pin }) => needs_pin)).toEqual([true, false]);
  });

  it("a fix keeps its own trace through a later attempt that only adds a test, and in a long hunk", () => {
    const world = begin()
      .review([report(2)])
      .edit("two", "2")
      .fix()
      .review([], "still-open")
      .write("src/t.js", "test")
      .fix("fixed", { new_files: ["src/t.js"] });
    expect(
      world
        .review()
        .edit("2", "two")
        .begin({ options: { reviewer: ["codex"] } }).work.ids,
    ).toEqual([idAt(2)]);

    const long = Array.from({ length: 30 }, (_, index) => `old ${index + 1}`);
    const rewritten = begin()
      .stop()
      .write("src/a.js", long.join("\n"))
      .begin()
      .review([report(20)])
      .write("src/a.js", "new")
      .fix()
      .review();
    expect(rewritten.write("src/a.js", long.slice(19).join("\n")).begin().work.ids).toEqual([idAt(20)]);
  });

  it("a report matches no finding above its range, in another file, or of another title and class", () => {
    const rewritten = () =>
      begin()
        .review([report(4)])
        .edit("four", "4a\n4b")
        .fix();
    expect(
      [report(3), report(4, { file: "src/b.js" }), report(4, { class: "docs" })].map(
        (one) => rewritten().review([one], "still-open").ids.length,
      ),
    ).toEqual([2, 2, 2]);
    expect(
      begin({ reviewer: ["claude", "codex"] })
        .review([report(2)])
        .review([report(3, { class: "docs" })]).ids,
    ).toHaveLength(2);
    expect(
      begin()
        .review([report(50)])
        .attempt()
        .review([report(50, { title: "Reworded" })], "still-open").ids,
    ).toHaveLength(1);
  });
});
