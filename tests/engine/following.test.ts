import { describe, expect, it } from "vitest";
import { followLine, headingAbove, nearestHunk } from "../../lib/engine/findings/lines.ts";
import { begin, idAt, report, World } from "./world.ts";

const lines = (name, count) => Array.from({ length: count }, (_, at) => `${name} ${at + 1}`).join("\n");
const withSource = (text) => new World().write("src/a.js", text).begin();

describe("a line", () => {
  it("is followed inside a hunk that kept it, however it was indented", () => {
    const hunk = { oldStart: 3, newStart: 3, removed: ["  kept", "gone"], added: ["if {", "new", "    kept"] };
    expect(followLine(3, [hunk])).toEqual({ first: 5, last: 5, rewritten: false });
    expect(followLine(2, [hunk])).toEqual({ first: 2, last: 2, rewritten: false });
  });

  it("belongs to the later of two hunks that are equally near", () => {
    const [above, below] = [1, 6].map((start) => ({ oldStart: start, newStart: start, removed: ["x"], added: [] }));
    expect([3, 4].map((line) => nearestHunk(line, [above, below]))).toEqual([above, below]);
  });

  it("stands under no heading that is only a hash in a sentence or in an indented fence", () => {
    const source = ["# Goal", "see issue # 4, and ``` too", "## Steps", "  ```", "# comment", "  ```", "text"];
    expect([2, 3, 7].map((line) => headingAbove(line, source))).toEqual(["Goal", "Steps", "Steps"]);
  });
});

describe("a finding", () => {
  it("spans all that replaced its line, and keeps that span when it shifts", () => {
    const world = begin().review([report(2)]);
    world.edit("two", "2a\n2b\n2c").fix();
    expect(world.finding(idAt(2))).toMatchObject({ line: 2, end_line: 4, rewritten: true });
    world.review([], "still-open").edit("one", "zero\none").fix();
    expect(world.finding(idAt(2))).toMatchObject({ line: 3, end_line: 5, rewritten: true });
  });

  it("on the last line moves with it", () => {
    const world = begin().review([report(8)]);
    expect(world.edit("one", "zero\none").fix().finding(idAt(8)).line).toBe(9);
  });

  it("about a whole file can be refiled after its rejection only once the file has changed", () => {
    const rejected = () =>
      begin()
        .review([report(0)])
        .fix("rejected")
        .review();
    const refiled = (world) =>
      world
        .begin()
        .review([report(0)])
        .finding(idAt(0)).status;
    expect([refiled(rejected()), refiled(rejected().edit("five", "5"))]).toEqual(["rejected", "open"]);
  });

  it("that was rejected on a rewritten line is about the line as it then stood", () => {
    const world = begin().review([report(2)]);
    world.edit("two", "2").fix("rejected").review();
    expect(world.finding(idAt(2))).toMatchObject({ status: "rejected", rewritten: false });
  });

  it("past the end of its file is known again by its place", () => {
    const world = begin().review([report(40)]);
    expect(world.fix("rejected").review([report(40)], "still-open").ids).toEqual([idAt(40)]);
  });

  it("is not taken for a report of other code that now stands on its line", () => {
    const world = begin().review([report(2)]);
    world.fix("rejected").review().edit("two", "another");
    expect(world.begin().review([report(2)]).ids).toEqual([idAt(2), `${idAt(2)}#2`]);
  });

  it("is not taken for a second defect on a line that reads the same", () => {
    const world = withSource("same\nother\nsame").review([report(1)]);
    expect(world.fix("rejected").review([report(3)], "still-open").ids).toEqual([idAt(1), idAt(3)]);
  });
});

describe("a resolved finding", () => {
  const statusAfter = (world, id, change) => change(world).begin().finding(id).status;

  it("stays resolved when the lines of its fix are reworded", () => {
    const world = begin().review([report(2)]);
    world.edit("two", "2").fix().review();
    expect(statusAfter(world, idAt(2), (same) => same.edit("2", "II"))).toBe("resolved");
  });

  it("is traced by the second attempt in its file, not by the first", () => {
    const world = begin().review([report(2)]);
    world.edit("seven", "7").fix().review([], "still-open").edit("two", "2").fix().review();
    expect(statusAfter(world, idAt(2), (same) => same.edit("7", "seven"))).toBe("resolved");
    expect(statusAfter(world, idAt(2), (same) => same.edit("2", "two"))).toBe("open");
  });

  it("is traced by the lines that came, where those that went stand elsewhere too", () => {
    const world = withSource("call\nbetween\ncall").review([report(1)]);
    world.edit("call", "guarded").fix().review();
    expect(statusAfter(world, idAt(1), (same) => same.edit("between", "amid"))).toBe("resolved");
    expect(statusAfter(world, idAt(1), (same) => same.edit("guarded", "call"))).toBe("open");
  });

  it("is not traced by punctuation alone", () => {
    const world = withSource("one\n}\nthree").review([report(2)]);
    world.edit("}", ")").fix().review();
    expect(world.finding(idAt(2)).trace).toBeNull();
    expect(statusAfter(world, idAt(2), (same) => same.edit("one", "1"))).toBe("resolved");
  });

  it("is traced by the lines around it in a long rewrite", () => {
    const source = `${lines("head", 5)}\n${lines("old", 30)}`;
    const world = withSource(source).review([report(15)]);
    world.edit(lines("old", 30), lines("new", 30)).fix().review();
    const backFrom10To17 = lines("old", 17).split("\n").slice(9).join("\n");
    expect(statusAfter(world, idAt(15), (same) => same.edit("new 10\n", `${backFrom10To17}\n`))).toBe("open");
  });

  it.each([
    ["a model is among the reviewers", ["command:other", "claude"], "open"],
    ["nobody present could rule on it", ["command:other"], "resolved"],
  ])("whose fix is lost in a later series, where %s", (_name, reviewer, status) => {
    const world = begin({ reviewer: ["command:lint"] }).review([report(2)], null);
    world.edit("two", "2").fix().audit().review([], null).edit("2", "two");
    expect(world.begin({ options: { reviewer } }).finding(idAt(2)).status).toBe(status);
  });

  it("whose fix is lost in its own series is pending whoever reviews", () => {
    const world = begin({ reviewer: ["command:lint"] }).review([report(2), report(5)], null);
    world
      .edit("two", "2")
      .fix()
      .audit()
      .review([report(5)], null)
      .stop()
      .edit("2", "two");
    expect(world.begin({ options: { reviewer: ["command:other"] } }).finding(idAt(2)).status).toBe("open");
  });
});
