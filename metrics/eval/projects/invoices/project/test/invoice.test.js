import assert from "node:assert/strict";
import test from "node:test";
import { total } from "../src/invoice.js";
import { parseAmount, split } from "../src/money.js";

test("reads an amount", () => assert.equal(parseAmount("12.50"), 1250));
test("splits evenly", () => assert.deepEqual(split(900, 3), [300, 300, 300]));
test("adds tax", () => assert.equal(total({ lines: [{ price: "5", quantity: 2 }], taxPercent: 20 }), 1200));
