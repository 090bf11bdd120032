import assert from "node:assert/strict";
import test from "node:test";
import { Cache } from "./src/cache.js";
import { loader } from "./src/loader.js";

function setUp() {
  const clock = { time: 0 };
  return { clock, cache: new Cache({ capacity: 2, ttlMs: 100, now: () => clock.time }) };
}

test("read-is-no-use", () => {
  const { cache } = setUp();
  cache.set("a", 1);
  cache.set("b", 2);
  cache.get("a");
  cache.set("c", 3);
  assert.deepEqual([cache.get("a"), cache.get("b")], [1, undefined]);
});

test("falsy-miss", async (t) => {
  for (const value of [0, "", false, null]) {
    const load = t.mock.fn(async () => value);
    const get = loader(setUp().cache, load);
    assert.deepEqual([await get("a"), await get("a"), load.mock.callCount()], [value, value, 1]);
  }
});

test("failure-sticks", async () => {
  let calls = 0;
  const get = loader(setUp().cache, async () => (++calls === 1 ? Promise.reject(new Error("down")) : "up"));
  await assert.rejects(get("a"));
  assert.equal(await get("a"), "up");
});

test("fixed-expiry", () => {
  const { cache, clock } = setUp();
  cache.set("a", 1);
  clock.time = 60;
  assert.equal(cache.get("a"), 1);
  clock.time = 120;
  assert.equal(cache.get("a"), undefined);
});

test("shares a load under way", async (t) => {
  const load = t.mock.fn(async () => "value");
  const get = loader(setUp().cache, load);
  await Promise.all([get("a"), get("a")]);
  assert.equal(load.mock.callCount(), 1);
});

test("loads again after expiry", async () => {
  const { cache, clock } = setUp();
  const get = loader(cache, async () => clock.time + 1);
  await get("a");
  clock.time = 100;
  assert.equal(await get("a"), 101);
});
