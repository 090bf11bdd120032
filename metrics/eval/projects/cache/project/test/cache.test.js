import assert from "node:assert/strict";
import test from "node:test";
import { Cache } from "../src/cache.js";
import { loader } from "../src/loader.js";

test("drops the oldest entry when full", () => {
  const cache = new Cache({ capacity: 1, ttlMs: 60_000 });
  cache.set("a", 1);
  cache.set("b", 2);
  assert.deepEqual([cache.get("a"), cache.get("b")], [undefined, 2]);
});

test("loads a missing key", async () => {
  const get = loader(new Cache({ capacity: 1, ttlMs: 60_000 }), async (key) => key.toUpperCase());
  assert.equal(await get("a"), "A");
});
