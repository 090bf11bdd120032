import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { statusOf } from "../../lib/cli/status/run-status.ts";
import { isWhole } from "../../lib/engine/state/ledger.ts";
import { InputError } from "../../lib/errors.ts";
import { parseLedger } from "../../lib/store/parse-ledger.ts";
import { statusPage } from "../../lib/store/status-page.ts";

const [ONE, TWO] = [1, 2].map((version) =>
  readFileSync(join(import.meta.dirname, "fixtures", `version-${version}.json`), "utf8"),
);
const parse = (text) => parseLedger(text, "ledger.json");
const statuses = ({ findings }) => Object.values(findings).map(({ status }) => status);

describe("the ledger's reader", () => {
  it("takes from version 1 its decisions, and counts only a verified fix as resolved", () => {
    const memory = parse(ONE);
    expect(statuses(memory)).toEqual(["open", "resolved", "open", "rejected", "open"]);
    expect(memory.decisions).toMatchObject([{ id: "D1", text: "Keep the old flag; it's documented." }]);
    expect(memory.findings["src/a.js:1:naming"].history.at(-1)).toMatchObject({ text: "The name is public." });
  });

  it("reads version 2 with nothing lost", () => {
    expect(parse(TWO)).toMatchObject(JSON.parse(TWO));
  });

  it.each([ONE, TWO])("reads a byte-order mark and CRLF like a clean file (%#)", (text) => {
    expect(parse(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(parse(text));
  });

  it.each(["__proto__", "constructor"])("never drops a finding whose id is %s", (id) => {
    for (const text of [ONE, TWO]) {
      const read = readOrRefuse(text.replaceAll("src/a.js:2:logic", id));
      if (read) expect(statuses(read)).toEqual(statuses(parse(text)));
    }
  });

  it.each([
    ["nothing", ""],
    ["a list", "[]"],
    ["no version", "{}"],
    ["version 0", '{"version":0}'],
    ["deep nesting", `{"version":2,"findings":${"[".repeat(100_000)}${"]".repeat(100_000)}}`],
  ])("refuses %s, with the remedy", (_, text) => {
    expect(() => parse(text)).toThrow(/ledger.json cannot be read.*move it away/s);
  });

  it("either refuses a damaged ledger with the remedy, or gives one that can be shown", () => {
    const cut = (text) => fc.nat(text.length - 2).map((length) => text.slice(0, length));
    const replaced = (text) =>
      fc
        .tuple(
          fc.constantFrom(...pathsIn(JSON.parse(text))),
          fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined }),
        )
        .map(([path, value]) => {
          const ledger = JSON.parse(text);
          path.slice(0, -1).reduce((parent, key) => parent[key], ledger)[path.at(-1)] = value;
          return JSON.stringify(ledger);
        });
    const seen = { read: 0, refused: 0 };
    fc.assert(
      fc.property(fc.oneof(cut(ONE), cut(TWO), replaced(ONE), replaced(TWO), replaced(TWO)), (text) => {
        const read = readOrRefuse(text);
        seen[read ? "read" : "refused"] += 1;
        if (!isWhole(read)) return;
        expect(statusOf(read, 0).run_id).toBe(read.run.id);
        expect(statusPage(read)).toMatch(/^# /);
      }),
      { seed: 4, numRuns: 1000 },
    );
    expect(Math.min(seen.read, seen.refused)).toBeGreaterThan(50);
  });
});

function readOrRefuse(text) {
  try {
    return parse(text);
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain("It was left as it is.");
    return null;
  }
}

function pathsIn(value, path = []) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[...path, key], ...pathsIn(value[key], [...path, key])]);
}
