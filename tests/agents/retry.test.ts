import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { withRetries } from "../../lib/agents/clients/retry.ts";
import { failure } from "../../lib/engine/state/replies.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Every attempt fails in the same way, after `takesMs`, at the cost of 10 tokens and a dollar. */
async function failing(cause, { takesMs = 0, ...call } = {}) {
  const attempts = [];
  const outcome = withRetries({ timeoutMs: 600_000, costLeftUsd: null, ...call }, async (attempt) => {
    attempts.push(attempt);
    vi.setSystemTime(Date.now() + takesMs);
    return { reply: failure(cause, "Their words."), usage: { tokens: 10, cost_usd: 1 } };
  });
  await vi.runAllTimersAsync();
  return { ...(await outcome), attempts };
}

test("a quick outage is tried three times with growing pauses, and all usage is counted", async () => {
  const { reply, usage, attempts } = await failing("outage");
  expect(reply).toEqual(failure("outage", "Their words."));
  expect(usage).toEqual({ tokens: 30, cost_usd: 3 });
  expect(attempts.map((attempt) => attempt.timeoutMs)).toEqual([600_000, 599_000, 597_000]);
});

test("an outage that the client has retried for minutes is not tried again", async () => {
  expect((await failing("outage", { takesMs: 180_000 })).attempts).toHaveLength(1);
});

test.each(["unavailable", "rate-limited", "timeout", "bad-reply", "failed", "budget"])(
  "a failure that is %s is not tried again",
  async (cause) => {
    expect((await failing(cause)).attempts).toHaveLength(1);
  },
);

test("attempts share the cost cap", async () => {
  const { reply, attempts } = await failing("outage", { costLeftUsd: 2 });
  expect(attempts.map((attempt) => attempt.costLeftUsd)).toEqual([2, 1]);
  expect(reply.cause).toBe("budget");
});

test("a call that is already cancelled starts nothing", async () => {
  const { reply, attempts } = await failing("outage", { signal: AbortSignal.abort() });
  expect(attempts).toEqual([]);
  expect(reply).toEqual(failure("failed", "The call was cancelled."));
});
