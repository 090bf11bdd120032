import assert from "node:assert/strict";
import { test } from "node:test";
import { addItem, total } from "../src/cart.js";
import { applyCoupon } from "../src/coupons.js";

const tea = { sku: "tea", cents: 450, quantity: 2 };

test("totals the items added", () => {
  assert.equal(total(addItem([], tea)), 900);
});

test("refuses an item whose price is not a number", () => {
  assert.throws(() => addItem([], { ...tea, cents: Number("free") }), RangeError);
});

test("takes off a coupon's share", () => {
  assert.equal(applyCoupon(900, "WELCOME"), 810);
});

test("refuses an unknown coupon", () => {
  assert.throws(() => applyCoupon(900, "FREE"), RangeError);
});
