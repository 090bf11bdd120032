import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { close } from "../../lib/engine/state/record.ts";
import { asLedger } from "../../lib/store/parse-ledger.ts";
import { begin, idAt, report } from "../engine/world.ts";

const LATER_FIELDS = ["asked_to_declare", "owes_pin", "in_parts"];

/** The release held these facts only in its own sentences, whatever today's engine writes. */
function asReleased(key, value) {
  if (LATER_FIELDS.includes(key)) return undefined;
  if (value?.by_fixer) return { type: value.type, why: "The fixer says that it needs your decision." };
  if (value?.asked_to_declare)
    return { ...value, problems: ["These files are new and not in `new_files`: src/new.js"] };
  const owed = "Only a test that fails without the fix and passes with it, or the user, can close this finding.";
  return value?.owes_pin ? { ...value, text: owed } : value;
}

/** Stores the ledger as the release did, and opens it again. */
function reopened(world) {
  const text = JSON.stringify(world.ledger, asReleased);
  world.ledger = asLedger(JSON.parse(text), "ledger.json");
  return world;
}

describe("a ledger of the release", () => {
  it("opens with all that it holds", () => {
    const stored = JSON.parse(readFileSync(new URL("fixtures/version-2.json", import.meta.url), "utf8"));
    expect(asLedger(stored, "ledger.json")).toMatchObject(stored);
  });

  it("keeps the change that a review was of", () => {
    const { ledger } = begin();
    const review = { parts: ["+added\n"], untrusted: false };
    ledger.run.settings.review = review;
    expect(asLedger(ledger, "ledger.json").run.settings.review).toMatchObject(review);
  });

  it("does not ask twice about an undeclared file", () => {
    const fixing = begin().review([report(2)]);
    expect(reopened(fixing.write("src/new.js", "x").fix()).fix().work.kind).toBe("review");
  });

  it("keeps the fixer's question open until the user answers", () => {
    const asked = begin()
      .review([report(2), report(4)])
      .edit("four", "4");
    const world = reopened(asked.fix({ [idAt(2)]: "needs-decision", [idAt(4)]: "fixed" }).stop());
    expect(world.begin().finding(idAt(2)).status).toBe("parked");
    expect(world.stop().begin({ decision: "Do it." }).finding(idAt(2)).status).toBe("open");
  });

  it("repeats its escalation without a review, though a model now reads in parts", () => {
    const asked = begin().review([report(2)]);
    const world = reopened(asked.fix({ [idAt(2)]: "needs-decision" })).begin();
    expect(world.ledger.run.settings.in_parts).toEqual([true]);
    expect([world.result?.outcome, world.finding(idAt(2)).status]).toEqual(["escalation", "parked"]);
    expect(world.begin({ options: { split: false } }).work.kind).toBe("review");
  });

  it("says only once that a finding owes a pin", () => {
    const world = begin().review([report(2)]);
    world.finding(idAt(2)).needs_pin = true;
    close(world.ledger, world.finding(idAt(2)), "resolved");
    close(reopened(world).ledger, world.finding(idAt(2)), "resolved");
    expect(world.finding(idAt(2)).history.map(({ event }) => event)).toEqual(["reported", "still-open"]);
  });
});
