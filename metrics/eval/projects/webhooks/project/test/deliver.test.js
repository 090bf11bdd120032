import assert from "node:assert/strict";
import test from "node:test";
import { deliverAll } from "../src/batch.js";
import { deliver } from "../src/deliver.js";

test("tries again after a 503", async () => {
  const statuses = [503, 200];
  const result = await deliver({}, { post: async () => ({ status: statuses.shift() }), sleep: async () => {} });
  assert.deepEqual(result, { delivered: true, calls: 2 });
});

test("gives a result for each event", async () => {
  assert.equal((await deliverAll([{}, {}], { post: async () => ({ status: 204 }) })).length, 2);
});
