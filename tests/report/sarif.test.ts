import { describe, expect, it } from "vitest";
import { sarifReport } from "../../lib/report/sarif.ts";
import { idAt, report, SOURCE, World } from "../engine/world.ts";

const runOf = (world) => sarifReport(world.ledger).runs[0];
const prints = (world) => runOf(world).results.map(({ partialFingerprints }) => partialFingerprints["codeImprover/v1"]);

describe("the SARIF report", () => {
  it("keeps a fingerprint when lines shift, and in a new ledger where the reviewer words it otherwise", () => {
    const world = new World().begin().review([report(3), report(5)]);
    const before = prints(world);
    expect(new Set(before).size).toBe(2);
    world.edit("one", "zero\none").fix().review([], "still-open");
    expect(runOf(world).results[0].locations[0].physicalLocation.region.startLine).toBe(4);
    expect(prints(world)).toEqual(before);

    const anew = new World().write("src/a.js", `a\nb\n${SOURCE}`).begin();
    expect(prints(anew.review([report(5, { title: "Other words" }), report(7)]))).toEqual(before);
  });

  it("tells twins apart, and keeps the second's fingerprint when the first is fixed", () => {
    const world = new World()
      .write("src/a.js", "same\nother\nsame")
      .begin()
      .review([report(1), report(3)]);
    const [first, second] = prints(world);
    expect(first).not.toBe(second);
    world.edit("same", "mended").fix();
    expect(prints(world.review([], { [idAt(1)]: "resolved", [idAt(3)]: "still-open" }))).toEqual([second]);
  });

  it("gives no list of results for a run that reviewed nothing, since an empty one means clean", () => {
    expect(runOf(new World().begin().stop())).not.toHaveProperty("results");
    expect(runOf(new World().begin().stop()).invocations[0].executionSuccessful).toBe(false);
    expect(runOf(new World().begin().review())).toMatchObject({
      results: [],
      invocations: [{ executionSuccessful: true }],
    });
  });

  it("makes no link or placeholder of a finding's words, and no location outside the repository", () => {
    const [result] = runOf(
      new World().begin().review([report(1, { file: "../x", title: "[a](0) {0}", evidence: "" })]),
    ).results;
    expect(result.message.text).toBe("\\[a\\](0) {{0}}");
    expect(result.locations[0].physicalLocation.artifactLocation.uri).toBe("src");
  });
});
