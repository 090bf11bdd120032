import { describe, expect, it } from "vitest";
import { followLine, headingAbove, lineDigest, nearestHunk, wasWritten } from "../../lib/engine/findings/lines.ts";
import { folderGlob, literalGlob, matcherFor } from "../../lib/engine/state/scope.ts";
import { begin, hunksBetween, idAt, report } from "./world.ts";

describe("a finding's identity", () => {
  it("follows its code through line shifts, whatever the wording", () => {
    const world = begin()
      .review([report(5)])
      .edit("one", "zero\nhalf\none")
      .fix();
    expect(world.finding(idAt(5))).toMatchObject({ line: 7, rewritten: false });
    world.review([report(7, { title: "Other words", evidence: "Newer." })], "still-open");
    expect(world.ids).toEqual([idAt(5)]);
    expect(world.finding(idAt(5))).toMatchObject({ title: "Wrong at 5", evidence: "Newer.", status: "open" });
  });

  it("is the id that a report names, wherever it now points", () => {
    const world = begin()
      .review([report(5)])
      .attempt()
      .review([report(1, { id: idAt(5), class: "docs" })], "still-open");
    expect([world.ids, world.finding(idAt(5)).line]).toEqual([[idAt(5)], 1]);
  });

  it("is new for an unknown id, even one that every object has", () => {
    expect(begin().review([report(1, { id: "constructor" }), report(2, { id: "__proto__" })]).ids).toEqual([
      idAt(1),
      idAt(2),
    ]);
  });

  it("follows code that was moved elsewhere in its file", () => {
    const world = begin()
      .review([report(1)])
      .edit("one\n", "")
      .edit("seven", "  one\nseven")
      .fix()
      .review([report(6)], "still-open");
    expect([world.ids, world.finding(idAt(1)).line]).toEqual([[idAt(1)], 6]);
  });

  it("keeps two defects of one class apart, on one line too, with ids made unique", () => {
    const findings = [
      report(2, { title: "x is unused" }),
      report(2, { title: "y is unused" }),
      report(2, { title: "z is unused" }),
      report(3),
    ];
    const world = begin({ reviewer: ["command:lint"] }).review(findings, null);
    expect(world.ids).toEqual([idAt(2), `${idAt(2)}#2`, `${idAt(2)}#3`, idAt(3)]);
    world.attempt().audit().review([findings[1]], null);
    expect(world.work.ids).toEqual([`${idAt(2)}#2`]);
  });

  it("does not mistake a new defect for an old one that has moved off its line", () => {
    const world = begin()
      .review([report(2)])
      .edit("one", "one\nfresh")
      .fix()
      .review([report(2)], "still-open");
    expect(world.ids).toEqual([idAt(2), `${idAt(2)}#2`]);
  });

  it("survives a rewrite of its line while the reviewer holds it, or a tool lists it in the same words", () => {
    const rewritten = (options) =>
      begin(options)
        .review([report(2)], options ? null : {})
        .edit("two", "2a\n2b")
        .fix();
    expect(rewritten().review([report(3, { title: "Reworded" })], "still-open").ids).toHaveLength(1);
    expect(rewritten().review([report(4)], "still-open").ids).toHaveLength(2);
    expect(rewritten().review([report(3)], "resolved").ids).toHaveLength(2);
    const tool = { reviewer: ["command:lint"] };
    expect(
      rewritten(tool)
        .audit()
        .review([report(3, { title: "Wrong at 2" })], null).ids,
    ).toHaveLength(1);
    expect(
      rewritten(tool)
        .audit()
        .review([report(3)], null).ids,
    ).toHaveLength(2);
  });

  it("stays open when a reviewer rules it resolved and reports it again", () => {
    expect(
      begin()
        .review([report(2)])
        .attempt()
        .review([report(2)], "resolved").work.ids,
    ).toEqual([idAt(2)]);
  });

  it("stays open when a reviewer rules both ways", () => {
    const rulings = ["still-open", "resolved"].map((ruling) => ({ id: idAt(2), ruling, reason: "" }));
    expect(
      begin()
        .review([report(2)])
        .attempt()
        .reply({ kind: "review", findings: [], rulings, specialists: [] }).work.kind,
    ).toBe("fix");
  });

  it("holds for a finding about a whole file or the whole project", () => {
    const findings = [report(0), report(0, { file: "" })];
    const world = begin({ reviewer: ["command:lint"] })
      .review(findings, null)
      .attempt()
      .audit()
      .review(findings, null);
    expect(world.work.ids).toEqual([idAt(0), "project:0:logic"]);
  });

  it("is opened again when a resolved one is reported at the same code", () => {
    const world = begin()
      .review([report(2), report(3), report(4)])
      .attempt()
      .review([], { [idAt(2)]: "resolved", [idAt(3)]: "still-open", [idAt(4)]: "resolved" });
    world.attempt().review([report(2, { severity: "critical" })]);
    expect(world.ids).toHaveLength(3);
    expect(world.finding(idAt(2))).toMatchObject({ status: "open", severity: "critical", reporters: ["claude"] });
  });
});

describe("an agreed rejection", () => {
  const agreed = () =>
    begin()
      .review([report(2)])
      .fix("rejected")
      .review();

  it("stays closed in later runs while its code stands, and the refiling is counted", () => {
    const world = agreed();
    expect([world.finding(idAt(2)).status, world.result.fixes_reviewed]).toEqual(["rejected", 0]);
    world
      .edit("one", "zero\none")
      .begin({ fresh: true })
      .review([report(3, { new_evidence: " " })]);
    expect([world.result.converged, world.ledger.run.refiled_after_verdict]).toEqual([true, 1]);
  });

  it("is opened by new evidence, or once its code has changed", () => {
    expect(
      agreed()
        .begin()
        .review([report(2, { new_evidence: "It crashes." })]).work.ids,
    ).toEqual([idAt(2)]);
    expect(
      agreed()
        .edit("two", "2")
        .begin()
        .review([report(2)]).work.kind,
    ).toBe("fix");
    expect(
      agreed()
        .edit("two", "2")
        .begin()
        .review([report(2, { id: idAt(2) })]).work.ids,
    ).toEqual([idAt(2)]);
  });

  it("never hides another defect of its class", () => {
    const wide = (title) => report(0, { file: "", title });
    expect(
      begin()
        .review([wide("No rate limit")])
        .fix("rejected")
        .review()
        .begin()
        .review([wide("No login")]).work.ids,
    ).toEqual(["project:0:logic#2"]);
    expect(
      agreed()
        .begin()
        .review([report(3)]).work.ids,
    ).toEqual([idAt(3)]);
    expect(
      agreed()
        .begin()
        .review([report(2), report(2, { title: "Another" })]).work.ids,
    ).toEqual([`${idAt(2)}#2`]);
  });
});

describe("a resolved finding", () => {
  it.each([
    ["a changed line", "two", "2"],
    ["an added line", "two", "guard\ntwo"],
    ["a removed line", "two\n", ""],
  ])("is pending again when its fix, %s, is gone", (_, from, to) => {
    const world = begin();
    const original = world.files["src/a.js"];
    world
      .review([report(2)])
      .edit(from, to)
      .fix()
      .review();
    expect(world.edit("eight", "8").begin().work.ids).toEqual([]);
    expect(world.review().write("src/a.js", original).begin().work.ids).toEqual([idAt(2)]);
  });

  it("is pending again when its fix in another file is gone, but not when its own file is", () => {
    const fixed = (file) =>
      begin()
        .review([report(2)])
        .write(file, "guard")
        .fix("fixed", { new_files: [file] })
        .review();
    expect(fixed("src/b.js").write("src/b.js", null).begin().work.ids).toEqual([idAt(2)]);
    expect(
      begin()
        .review([report(2)])
        .attempt()
        .review()
        .write("src/a.js", null)
        .begin().work.ids,
    ).toEqual([]);
  });

  it("stays resolved through formatting, and when its series has ended and nobody present could rule on it", () => {
    const fixed = () =>
      begin()
        .review([report(2)])
        .edit("two", "if (!a) return 'x'\ntwo")
        .fix()
        .review();
    expect(fixed().edit("if (!a) return 'x'", 'if(!a) return "x";').begin().work.ids).toEqual([]);
    expect(
      fixed()
        .edit("if (!a) return 'x'\n", "")
        .begin({ options: { reviewer: ["command:lint"] } })
        .review([], null).result.converged,
    ).toBe(true);
  });

  it("is pending again when a later fix in the same run takes its fix out", () => {
    const world = begin()
      .review([report(2), report(4)])
      .edit("two", "2")
      .fix()
      .review([], { [idAt(2)]: "resolved", [idAt(4)]: "still-open" });
    expect(world.edit("2", "two").edit("four", "4").fix().work.ids).toEqual([idAt(2), idAt(4)]);
  });
});

describe("lines", () => {
  const hunks = hunksBetween([..."abcdefghij"], ["new", "a", "B", "C", "d", "x", "y", "z", "g", "  i", "j"]);

  it.each([
    [1, 2, 2, false],
    [2, 3, 3, true],
    [3, 4, 4, true],
    [4, 5, 5, false],
    [5, 6, 8, true],
    [6, 6, 8, true],
    [7, 9, 9, false],
    [8, 10, 10, true],
    [9, 10, 10, false],
    [10, 11, 11, false],
  ])("follow line %i to %i-%i", (line, first, last, rewritten) =>
    expect(followLine(line, hunks)).toEqual({ first, last, rewritten }),
  );

  it("know what was written, and what is nearest", () => {
    expect([1, 2, 3, 4, 5, 8, 9, 10, 11].filter((line) => wasWritten(line, hunks))).toEqual([1, 3, 4, 8, 10]);
    const apart = [2, 10].map((oldStart) => ({ oldStart, newStart: oldStart, removed: ["x"], added: [] }));
    expect([1, 2, 6, 7, 20].map((line) => nearestHunk(line, apart).oldStart)).toEqual([2, 2, 2, 10, 10]);
  });

  it("have a digest that is stored, and so must not change", () => {
    expect([lineDigest("  return x;\r"), lineDigest("return y;") === lineDigest("return x;")]).toEqual([
      lineDigest("return x;"),
      false,
    ]);
    expect(lineDigest("a")).toBe((0xe40c292c).toString(36));
  });

  it("stand under the last heading outside a fence", () => {
    const plan = ["intro", "## Steps ", "```sh", "# comment", "```", "#tag", "# Risks"];
    expect([1, 2, 6, 7].map((line) => headingAbove(line, plan))).toEqual([null, "Steps", "Steps", "Risks"]);
  });
});

describe("a scope", () => {
  it.each([
    [["src/**"], "src/.hidden/a.js", true],
    [["src"], "src/a.js", true],
    [["src"], "src2/a.js", false],
    [["src/*.js"], "src/deep/a.js", false],
    [["src/**", "!src/gen/**", "!x"], "src/gen/a.js", false],
    [["!src/**"], "lib/a.js", false],
    [["#notes/*"], "#notes/a", true],
    [["app/[id].ts"], "app/[id].ts", true],
    [[literalGlob("[ID].ts")], "I.ts", false],
    [[folderGlob("!a (b) {c,d}")], "!a (b) {c,d}/x", true],
    [[folderGlob(".")], "café.js", true],
  ])("%j on %s is %s", (globs, path, matches) => expect(matcherFor(globs)(path)).toBe(matches));
});
