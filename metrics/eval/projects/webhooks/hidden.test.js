import assert from "node:assert/strict";
import test from "node:test";
import { deliverAll } from "./src/batch.js";
import { deliver } from "./src/deliver.js";

function receiver(...statuses) {
  const [posted, waits] = [[], []];
  const post = async (event) => {
    posted.push(event.name);
    const status = statuses.shift() ?? 200;
    if (status === "down") throw new Error("connection refused");
    return { status };
  };
  return { posted, waits, post, sleep: async (ms) => void waits.push(ms) };
}

test("one-call-too-many", async () => {
  const options = { ...receiver(500, 500, 500, 500, 500), attempts: 3 };
  assert.equal((await deliver({}, options)).delivered, false);
  assert.equal(options.posted.length, 3);
});

test("gives-up-on-429", async () => assert.equal((await deliver({}, receiver(429))).delivered, true));

test("out-of-order", async () => {
  const options = receiver(500);
  await deliverAll([{ name: "created" }, { name: "deleted" }], options);
  assert.deepEqual(options.posted, ["created", "created", "deleted"]);
});

test("tries again after a network error", async () => assert.equal((await deliver({}, receiver("down"))).calls, 2));
test("does not try again after a 400", async () => assert.equal((await deliver({}, receiver(400))).calls, 1));
test("doubles the wait up to its cap", async () => {
  const options = { ...receiver(...Array(7).fill(500)), attempts: 10 };
  await deliver({}, options);
  assert.deepEqual(options.waits, [100, 200, 400, 800, 1600, 3200, 5000]);
});
