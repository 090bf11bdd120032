import picocolors from "picocolors";
import { describe, expect, it } from "vitest";
import { renderStatus } from "../../lib/cli/status/render.ts";
import { statusOf } from "../../lib/cli/status/run-status.ts";
import { activityOf } from "../../lib/engine/wording.ts";
import { begin, report } from "../engine/world.ts";

const shown = (ledger) =>
  renderStatus({ ...statusOf(ledger, 0), others: [], problems: [], notes: [] }, picocolors.createColors(false));

describe("the status of a run that broke something", () => {
  const broken = () =>
    begin({ max_rounds: 1 })
      .review([report(2)])
      .edit("two", "2")
      .fix()
      .review([report(2, { class: "broke", title: "Broken" })]).ledger;

  it("says that the tree may be worse, with the way back on a line of its own", () => {
    expect(shown(broken())).toMatch(/^The tree may be worse.*^ {2}code-improver undo --to-round 0 --run run-1$/ms);
  });

  it("no longer says so after an undo", () => {
    const ledger = broken();
    ledger.undos.push({ at: ledger.run.updated_at, after: ledger.series.baseline, paths: ["src/a.js"] });
    expect(shown(ledger)).toContain("1 file put back");
    expect(shown(ledger)).not.toContain("may be worse");
  });
});

describe("the name of an agent at work", () => {
  const long = (name) => `command:node /a/long/way/to/the/scripts/of/this/project/${name}.mjs --pattern '$&'`;
  const activities = ({ tasks, ledger }) => tasks.map(({ work }) => activityOf(work, ledger.run.settings));

  it("is its role if its shell line is long", () => {
    const world = begin({ reviewer: [long("one"), long("two"), "command:lint '$&'"] });
    expect(activities(world)).toEqual([
      "reviewing (reviewer 1)",
      "reviewing (reviewer 2)",
      "reviewing (command:lint '$&')",
    ]);
    expect(activities(begin({ fixer: long("fix") }).review([report(2)]))).toEqual(["fixing 1 finding (the fixer)"]);
  });

  it("keeps the persona and the part", () => {
    const { work, ledger } = begin({ reviewer: [long("one")] });
    const name = `${work.name} as security on part 2`;
    expect(activityOf({ ...work, name }, ledger.run.settings)).toBe("reviewing (the reviewer as security on part 2)");
  });
});
