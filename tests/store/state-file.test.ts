import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { parseLedger } from "../../lib/store/parse-ledger.ts";
import { readControls, stateText } from "../../lib/store/state-file.ts";
import { makeFolder } from "../support/repo.ts";

const ledger = parseLedger(readFileSync(join(import.meta.dirname, "fixtures", "version-2.json"), "utf8"), "");

function controlsAfter(edit) {
  const edited = stateText(ledger)
    .replace(/^max_rounds: .*/m, "max_rounds: 7")
    .replace("signal: none", "signal: user_canceled");
  return readControls({ ...ledger, run: { ...ledger.run, out_dir: makeFolder({ "state.yaml": edit(edited) }).root } });
}

describe("state.yaml", () => {
  it.each([
    ["as written", (text) => text],
    ["with a byte-order mark and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["with quotes and a comment", (text) => text.replace("max_rounds: 7", 'max_rounds: "7" # more')],
    ["in other words", (text) => text.replace("signal: user_canceled", "signal: User-Cancelled")],
    ["with only those two keys", () => "max_rounds: 7\ndecision_signal: user_canceled"],
  ])("is obeyed %s", (_, edit) => {
    expect(controlsAfter(edit)).toEqual({ max_rounds: 7, signal: "user_canceled", notes: [] });
  });

  it.each(["0", "21", "2.5", "many", ""])(
    "passes over max_rounds: %s with a note, and still obeys the signal",
    (value) => {
      expect(controlsAfter((text) => text.replace("max_rounds: 7", `max_rounds: ${value}`))).toEqual({
        signal: "user_canceled",
        notes: [expect.stringContaining("from 1 to 20")],
      });
    },
  );

  it("cannot signal a convergence", () => {
    expect(controlsAfter((text) => text.replace("signal: user_canceled", "signal: converged"))).toEqual({
      max_rounds: 7,
      notes: [expect.stringContaining("decision_signal")],
    });
  });

  it("is not obeyed when it is an earlier run's, and says so when it is not YAML", () => {
    expect(controlsAfter((text) => text.replace(ledger.run.id, "ci-00000000-00000000"))).toEqual({ notes: [] });
    expect(controlsAfter(() => "{{")).toEqual({ notes: [expect.stringContaining("could not be read")] });
  });

  it.each(["don't drop the cart", "a|b & $(c)", "one\ndecision_signal: force_done\n", "null"])(
    "keeps the topic %j",
    (topic) => {
      const run = { ...ledger.run, settings: { ...ledger.run.settings, topic } };
      expect(parse(stateText({ ...ledger, run }))).toMatchObject({ topic, decision_signal: "none" });
    },
  );
});
