import { describe, expect, it } from "vitest";
import { filesRead } from "../../lib/report/html/reading.ts";
import { inFile, inParts, reviewAll } from "../engine/parts-world.ts";

const UNREAD = "Not read as they now stand";

function surveyOf(world) {
  const { pieces } = world.survey(world.files);
  const files = pieces.map((piece) => ({ path: piece.path, object: null, why: null, pieces: [piece] }));
  return [...files, { path: "src/logo.png", object: null, why: "binary", pieces: [] }];
}

function listsOf(world, files = surveyOf(world)) {
  const lists = filesRead(world.ledger, files).source.matchAll(/<b>(.*?)<\/b>.*?<code[^>]*>(.*?)<\/code>/gs);
  return Object.fromEntries([...lists].map(([, title, paths]) => [title, paths.split("\n")]));
}

describe("the page's list of files", () => {
  it("has what a converged run read, and what it left out and why", () => {
    const world = inParts();
    reviewAll(world);
    expect(listsOf(world)).toEqual({
      Read: ["src/a.js", "src/b.js", "src/c.js"],
      "Left out": ["src/logo.png (binary)"],
    });
  });

  it("does not call a file read that the run never reached, also where only the ledger is at hand", () => {
    const world = inParts({ max_parts: 2 });
    reviewAll(world);
    expect(listsOf(world)).toMatchObject({ Read: ["src/a.js", "src/b.js"], [UNREAD]: ["src/c.js"] });
    expect(listsOf(world, null)).toEqual({ [UNREAD]: ["src/c.js"] });
  });

  it("does not call a file read that a fix has changed since, in a run under way or stopped", () => {
    const world = inParts();
    reviewAll(world, { a: [inFile("a")] });
    world.edit("a one", "a 1").fix();
    const lists = { Read: ["src/b.js", "src/c.js"], [UNREAD]: ["src/a.js"] };
    expect(listsOf(world)).toMatchObject(lists);
    expect(listsOf(world.stop())).toMatchObject(lists);
  });
});
