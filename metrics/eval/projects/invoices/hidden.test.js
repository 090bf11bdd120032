import assert from "node:assert/strict";
import test from "node:test";
import { total } from "./src/invoice.js";
import { parseAmount, percentOf, split } from "./src/money.js";

test("one-decimal", () => assert.deepEqual(["12.5", "-0.5"].map((text) => parseAmount(text)), [1250, -50]));
test("lost-remainder", () => assert.deepEqual(split(1001, 3), [334, 334, 333]));
test("tax-before-discount", () => {
  assert.equal(total({ lines: [{ price: "100" }], discountPercent: 10, taxPercent: 20 }), 10800);
});
test("half-to-even", () => assert.deepEqual([percentOf(25, 10), percentOf(35, 10)], [2, 4]));

test("keeps a leading zero and a sign", () => assert.equal(parseAmount("-0.05"), -5));
test("refuses what is no amount", () => {
  for (const text of ["", "1.234", "1e3", "abc"]) assert.throws(() => parseAmount(text));
});
test("refuses to split no ways", () => assert.throws(() => split(100, 0)));
test("totals an empty invoice", () => assert.equal(total({ lines: [] }), 0));
