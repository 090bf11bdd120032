import { describe, expect, it } from "vitest";
import { phaseOf } from "../../lib/engine/state/phase.ts";
import { piecesOfDiff } from "../../lib/request/parts/pieces.ts";
import { report, World } from "./world.ts";

/** A change with one file a part. */
function review(files = ["one"], options = {}, oversized = []) {
  const world = new World();
  world.survey = () => ({ pieces: files.flatMap((path) => piecesOfDiff(path, ["+a line"], 10)), oversized, notes: [] });
  const basics = { mode: "review", target: ".", scope: ["**"], review: { change: "digest", untrusted: false } };
  return world.begin({ options: { part_size: 10, jobs: 12, ...options }, basics });
}

describe("a review", () => {
  it("has every persona read every part, and the maintainer how they fit", () => {
    expect(review(["one", "two"]).tasks.map(({ work }) => `${work.persona} ${work.part}`)).toEqual([
      "author 0",
      "author 1",
      "reviewer 0",
      "reviewer 1",
      "reviewer null",
      "security 0",
      "security 1",
    ]);
  });

  it("merges what the personas found, and is capped by a blocker with no fix round", () => {
    const world = review().review([report(2, { severity: "minor" })]);
    world.review([report(2, { severity: "critical" })]).review();
    expect(world.result).toMatchObject({ capped: true, fix_rounds: 0, open_blocking: [{ severity: "critical" }] });
    expect(phaseOf(world.ledger)).toBe("done");
  });

  it.each([
    ["major", "converged"],
    ["minor", "capped"],
  ])("with a minor finding and the bar at %s is %s", (bar, outcome) => {
    const world = review(["diff"], { block_at: bar }).review([report(2, { severity: "minor" })]);
    expect(world.review().review().result.outcome).toBe(outcome);
  });

  it("is not clean when one persona could not be heard, and keeps what the others found", () => {
    const world = review().review([report(2)]);
    expect(world.review().fail("outage").result).toMatchObject({
      halted: "reviewer-failed",
      open_blocking: [{ id: "src/a.js:2:logic" }],
    });
  });

  it("halts when a reviewer changes a file", () => {
    expect(review().edit("one", "1").review().review().review().result.halted).toBe("scope-violation");
  });
});

describe("a review of a large change", () => {
  const names = (world) => world.tasks.map(({ work }) => work.name);

  it("names each seat by its persona, and by its part only if there are several", () => {
    expect(names(review())).toEqual(["claude as author", "claude as reviewer", "claude as security"]);
    expect(names(review(["one", "two"])).slice(0, 2)).toEqual([
      "claude as author on part 1",
      "claude as author on part 2",
    ]);
  });

  it("gives a command its parts and no other call, unless it is told to split", () => {
    expect(review(["one", "two"], { reviewer: ["command:x"] }).tasks).toHaveLength(6);
    expect(review(["one", "two"], { reviewer: ["command:x"], split: true }).tasks).toHaveLength(7);
  });

  it("is not clean when files were not read", () => {
    const world = review(["diff"], {}, ["big.js"]);
    expect(world.review().review().review().result).toMatchObject({
      converged: false,
      halted: "budget",
      unread_files: ["big.js"],
    });
  });

  it("parks nothing, since it fixes nothing", () => {
    const world = review().review([report(2, { file: "../elsewhere.js" })]);
    expect(Object.values(world.review().review().ledger.findings)).toMatchObject([{ status: "open" }]);
  });
});
