import { describe, expect, it } from "vitest";
import { rehome, snapshotsIn } from "../../lib/engine/state/snapshots-in.ts";
import { begin, idAt, report, World } from "./world.ts";

const fixing = (options) => begin(options).review([report(2)]);
const strayed = () => fixing().write("other.txt", "strayed").attempt();

describe("the guard", () => {
  it("halts on an edit out of scope, says how to go on, and keeps the verdicts", () => {
    const { result, ledger } = strayed();
    expect(result).toMatchObject({
      halted: "scope-violation",
      violations: ["other.txt"],
      changed_files: ["other.txt", "src/a.js"],
    });
    expect(result.notes[0]).toMatch(
      /while claude ran: other.txt \(outside the scope\).*Nothing was reverted.*undo --violations.*decide other.txt accept.*--branch/,
    );
    expect(ledger.findings[idAt(2)].verdict.verdict).toBe("fixed");
  });

  it("lets a reviewer change nothing, and nobody a protected file", () => {
    expect(begin().edit("one", "1").review().ledger.series.violations).toMatchObject([
      { path: "src/a.js", by: "review", why: "read-only" },
    ]);
    expect(fixing().write("src/.env", "x").fix().ledger.series.violations).toMatchObject([
      { by: "fix", why: "protected" },
    ]);
  });

  it.each([
    ["an escalating round", (world) => world.fix("needs-decision")],
    ["a failed agent", (world) => world.fail("failed")],
    ["an outage", (world) => world.fail("rate-limited")],
    ["a bad reply", (world) => world.fail("bad-reply")],
    ["a cancel", (world) => world.stop()],
  ])("runs after %s, and names the halt", (_, end) => {
    expect(end(fixing().write("other.txt", "strayed")).result).toMatchObject({
      halted: "scope-violation",
      violations: ["other.txt"],
    });
  });

  it("halts on git's state and on a tampered ledger, and only notes ignored files", () => {
    expect(fixing().attempt({ git: ["HEAD moved"] }).result).toMatchObject({
      halted: "git-state-changed",
      notes: [expect.stringContaining("HEAD moved")],
    });
    expect(begin().review([], {}, { ledgerTampered: true }).result.halted).toBe("ledger-tampered");
    expect(begin().review([], {}, { ignored: ["a.log"] }).result).toMatchObject({
      converged: true,
      notes: [expect.stringContaining("a.log")],
    });
  });

  it("halts when it cannot look, and judges that work at the next run", () => {
    const world = fixing()
      .write("other.txt", "strayed")
      .fix("fixed", { seen: { problem: "No git." } });
    expect(world.result).toMatchObject({ halted: "scope-check-failed", violations: [] });
    expect(world.begin().result).toMatchObject({ halted: "scope-violation", violations: ["other.txt"] });
  });

  it("holds a violation until it is undone, the scope is widened, the user accepts it, or the series ends", () => {
    expect(strayed().begin({ decision: "Go on." }).result).toMatchObject({ halted: "scope-violation", rounds_run: 0 });
    expect(strayed().write("other.txt", "other").begin().work.kind).toBe("review");
    expect(strayed().begin({ basics: { scope: ["**"] } }).work.kind).toBe("review");
    expect(strayed().decide("other.txt", "accept").begin().work.kind).toBe("review");
    expect(strayed().begin({ fresh: true }).work.kind).toBe("review");
    expect(strayed().decide("other.txt", "accept").decide("other.txt", "revoke").begin().result.halted).toBe(
      "scope-violation",
    );
    expect(
      begin()
        .edit("one", "1")
        .review()
        .begin({ basics: { scope: ["**"] } }).result.halted,
    ).toBe("scope-violation");
  });

  it("asks a model once more about a new file, and halts before converging if it stays undeclared", () => {
    const asked = () => fixing().write("src/new.js", "x").fix();
    expect(asked().tasks[0].problems).toEqual([expect.stringContaining("src/new.js")]);
    expect(
      asked()
        .fix("fixed", { new_files: ["src/new.js"] })
        .review().result.converged,
    ).toBe(true);
    expect(asked().write("src/new.js", null).attempt().review().result.converged).toBe(true);

    const halted = () => asked().fix().review();
    expect(halted().result).toMatchObject({ halted: "untracked-files-in-scope", new_untracked_files: ["src/new.js"] });
    expect(halted().begin().review().result.halted).toBe("untracked-files-in-scope");
    expect(
      halted()
        .begin({ tracked: ["src/new.js"] })
        .review().result.converged,
    ).toBe(true);
    expect(halted().decide("src/new.js", "accept").begin().review().result.converged).toBe(true);
    expect(halted().decide("src/new.js", "accept").decide("D1", "revoke").begin().review().result.converged).toBe(
      false,
    );
  });

  it("only notes Claude Code's own record of approvals, and only inside Claude Code", () => {
    const approvedUnder = (driver) => {
      const world = begin();
      world.ledger.run.driver = driver;
      return world.write(".claude/settings.local.json", "{}").review().result;
    };
    expect(approvedUnder("workflow")).toMatchObject({
      converged: true,
      changed_files: [],
      notes: [expect.stringContaining("settings.local.json")],
    });
    expect(approvedUnder("cli").halted).toBe("scope-violation");
  });

  it("counts a pin as declared", () => {
    expect(
      fixing()
        .write("src/a.test.js", "x")
        .fix("fixed", { pins: ["src/a.test.js"] }).work.kind,
    ).toBe("pins");
  });

  it("does not blame an agent for what the checks write", () => {
    const world = begin({ check: ["t"] })
      .write("report.xml", "1")
      .check(true)
      .review([report(2)])
      .write("report.xml", "2")
      .attempt();
    world.write("report.xml", "3").check(true).audit().review();
    expect(world.result).toMatchObject({
      converged: true,
      changed_files: ["src/a.js"],
      notes: [expect.stringContaining("report.xml")],
    });
  });

  it("still blames an agent for a file of the user's that a check once rewrote", () => {
    const world = begin({ check: ["format"] })
      .write("other.txt", "formatted")
      .check(true)
      .check(true)
      .review([report(2)]);
    expect(world.write("other.txt", "strayed").attempt().result.violations).toEqual(["other.txt"]);
  });
});

describe("the finalize pass", () => {
  const cleanReview = (options = {}, basics = {}) => {
    const world = begin({ finalize: {}, ...options }, basics);
    if (options.check) world.check(true);
    world.review([report(2)]).attempt();
    if (options.check) world.check(true).audit();
    return world.review();
  };

  it("needs no review if it changed nothing, and one that counts as no round if it did", () => {
    expect(cleanReview().finalize().result.converged).toBe(true);
    const world = cleanReview().edit("one", "1").finalize();
    expect(world.work).toMatchObject({ kind: "review", purpose: "finalize" });
    expect(world.review([report(1, { severity: "minor" })]).result).toMatchObject({ converged: true, rounds_run: 2 });
  });

  it("halts on a regression, a failed check of it, a failed finalizer or an undeclared file", () => {
    const changed = () => cleanReview().edit("one", "1").finalize();
    expect(changed().review([report(1)]).result).toMatchObject({
      halted: "finalize-regression",
      finalize_regressions: [{ file: "src/a.js", line: 1, why: "Wrong at 1" }],
    });
    expect(changed().fail("outage").result.halted).toBe("finalize-check-failed");
    expect(cleanReview().fail("outage").result).toMatchObject({ halted: "fixer-failed", fixer_failed_rounds: 0 });
    expect(cleanReview().write("src/x", "x").finalize().finalize().review().result.halted).toBe(
      "untracked-files-in-scope",
    );
  });

  it("sets the version without a review, outside the scope too, and then runs the checks", () => {
    const versioned = () =>
      cleanReview({ check: ["t"] }, { plugin: "." })
        .finalize()
        .write("plugin.json", "2")
        .done("version");
    expect(versioned().check(true).audit().result).toMatchObject({
      converged: true,
      changed_files: ["plugin.json", "src/a.js"],
    });
    expect(versioned().check(false).result.halted).toBe("finalize-regression");
  });

  it("has code that the last check rewrote reviewed, but not its report", () => {
    const lastCheck = () =>
      cleanReview({ check: ["t"] })
        .edit("one", "1")
        .finalize()
        .review();
    expect(lastCheck().write("src/report.xml", "x").check(true).audit().result.converged).toBe(true);
    expect(lastCheck().edit("three", "3").check(true).review().work.kind).toBe("check");
    expect(lastCheck().edit("three", "3").check(true).work).toMatchObject({ kind: "review", purpose: "finalize" });
  });

  it("skips only the clean-up without a model, and each part that is switched off", () => {
    expect(cleanReview({ fixer: "command:x" }, { plugin: "." }).done("version").result.notes).toEqual([
      expect.stringContaining("--finalizer"),
    ]);
    expect(
      cleanReview({ finalize: { version_bump: false, docs_pass: false } }, { plugin: "." }).finalize().result.converged,
    ).toBe(true);
    expect(cleanReview({ finalize: { version_bump: true, narration_strip: false } }).finalize().result.converged).toBe(
      true,
    );
  });
});

describe("a ledger's snapshots", () => {
  it("are all named, so that pruning keeps them", () => {
    const world = begin();
    const trees = [
      world.snapshot,
      world.review([report(2)]).attempt().snapshot,
      world.review().edit("one", "1").begin().snapshot,
    ];
    expect(new Set(snapshotsIn(world.ledger).map(({ id }) => id))).toEqual(new Set(trees.map(({ id }) => id)));
  });

  it("are replaced on another machine, with changes and violations carried over", () => {
    const [baseline, current] = [
      { id: "b", tree: "b" },
      { id: "c", tree: "c" },
    ];
    const { ledger } = strayed();
    expect(rehome(ledger, baseline, current)).toMatchObject({
      run: { current },
      series: {
        baseline,
        edits: [{ before: baseline, after: current, paths: ["other.txt", "src/a.js"] }],
        violations: [{ before: baseline }],
      },
      findings: { [idAt(2)]: { before_fix: baseline } },
    });
    expect(rehome(ledger, current, current).series.violations).toEqual(ledger.series.violations);
  });
});

describe("what a check writes", () => {
  /** The checks run last, after the version step, and so after the last review. */
  function atTheLastCheck() {
    const finalize = { narration_strip: false, docs_pass: false, version_bump: true };
    const world = new World().write("src/b.js", "b");
    world.begin({ options: { check: ["t"], finalize }, basics: { plugin: "src" } }).check(true);
    world
      .review([report(2)])
      .edit("two", "2")
      .fix()
      .check(true)
      .audit()
      .review();
    return world.edit("eight", "8").done("version");
  }

  /** Passes every task, and gives their kinds. */
  function kindsUntilTheEnd(world) {
    const kinds = [];
    while (!world.result) {
      const { kind } = world.work;
      kinds.push(kind);
      if (kind === "check") world.check(true);
      else world[kind]();
    }
    return kinds;
  }

  it.each([
    ["a new report", { "src/report.xml": "1" }, false],
    ["a file outside the scope", { "other.txt": "stamped" }, false],
    ["code in the scope", { "src/b.js": "formatted" }, true],
    ["a report and code", { "src/report.xml": "1", "src/b.js": "formatted" }, true],
  ])("is reviewed only if it is code: %s", (_name, files, isReviewed) => {
    const world = atTheLastCheck();
    for (const [path, text] of Object.entries(files)) world.write(path, text);
    expect(kindsUntilTheEnd(world.check(true)).includes("review")).toBe(isReviewed);
    expect(world.result.converged).toBe(true);
  });

  it("is noted once, and counts while pins or the audit run too", () => {
    const world = begin({ check: ["t"] }).write("log.txt", "1");
    world.check(true).review([report(2)]);
    world.attempt({ pins: ["src/a.test.js"] }).write("log.txt", "2");
    world.check(true).write("by-pins.txt", "1").prove("proven").check(true).write("by-audit.txt", "1").audit();
    expect(world.ledger.series.written_by_checks).toEqual(["log.txt", "by-pins.txt", "by-audit.txt"]);
    expect(world.ledger.run.notes.filter((text) => text.includes("log.txt"))).toHaveLength(1);
  });
});

describe("a halt of the guard", () => {
  it("lists a file once, however many of a panel's replies see it changed", () => {
    const world = begin({ reviewer: ["claude", "codex"] });
    expect(world.edit("one", "1").review().edit("1", "I").review().result.violations).toEqual(["src/a.js"]);
  });

  it("for an undeclared file comes before the finalizer is paid, with the way to keep it", () => {
    const world = fixing({ finalize: { docs_pass: true } }).write("src/new.js", "x");
    expect(world.fix().fix().review().result).toMatchObject({
      halted: "untracked-files-in-scope",
      notes: [expect.stringContaining("code-improver decide src/new.js accept")],
    });
  });

  it("is lifted with a note when the scope is widened", () => {
    const { notes } = strayed().begin({ basics: { scope: ["**"] } }).ledger.run;
    expect(notes).toContain("The scope now covers these earlier violations: other.txt.");
  });
});
