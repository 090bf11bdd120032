import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { close } from "../../lib/engine/state/record.ts";
import { asLedger } from "../../lib/store/parse-ledger.ts";
import { begin, idAt, report } from "../engine/world.ts";

const TYPED_FIELDS = ["asked_to_declare", "by_fixer", "owes_pin"];

/** Stores the ledger as the release did, and opens it again. */
function reopened(world) {
  const text = JSON.stringify(world.ledger, (key, value) => (TYPED_FIELDS.includes(key) ? undefined : value));
  world.ledger = asLedger(JSON.parse(text), "ledger.json");
  return world;
}

describe("a ledger of the release", () => {
  it("opens with all that it holds", () => {
    const stored = JSON.parse(readFileSync(new URL("fixtures/version-2.json", import.meta.url), "utf8"));
    expect(asLedger(stored, "ledger.json")).toMatchObject(stored);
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

  it("says only once that a finding owes a pin", () => {
    const world = begin().review([report(2)]);
    world.finding(idAt(2)).needs_pin = true;
    close(world.ledger, world.finding(idAt(2)), "resolved");
    close(reopened(world).ledger, world.finding(idAt(2)), "resolved");
    expect(world.finding(idAt(2)).history.map(({ event }) => event)).toEqual(["reported", "still-open"]);
  });
});
