import { expect, test } from "vitest";
import { CLAUDE_CODE } from "../../lib/agents/clients/claude-args.ts";
import { CODEX } from "../../lib/agents/clients/codex.ts";
import { vendorFailure } from "../../lib/agents/clients/vendor-failure.ts";

test.each([
  ["unexpected status 401 Unauthorized: rate limit, url: http://127.0.0.1:5000/v1", "unavailable"],
  ["Your access token could not be refreshed. Please log out and sign in again.", "unavailable"],
  ["The model `nonesuch` does not exist", "unavailable"],
  ["exceeded retry limit, last status: 429 Too Many Requests", "rate-limited"],
  ["You've hit your usage limit. Try again at 3:00 PM.", "rate-limited"],
  ["Quota exceeded. Check your plan and billing details.", "rate-limited"],
  ["unexpected status 503 Service Unavailable: no quota server", "outage"],
  ["API Error: 529 Overloaded", "outage"],
  ["stream disconnected before completion", "outage"],
  ["stream disconnected before completion: Incomplete response returned, reason: unheard_of", "failed"],
  ['{"status":400,"error":{"message":"No such connector"}}', "failed"],
  ["API Error: 400 The network tool's schema is invalid", "failed"],
  ["Prompt is too long: 401 500 tokens", "failed"],
])("%j is %s", (words, cause) => {
  expect(vendorFailure(CODEX, words)).toMatchObject({ cause, message: expect.stringContaining(words) });
});

test("a page of HTML from a proxy is cut short, and the remedy is kept", () => {
  const { message } = vendorFailure(CLAUDE_CODE, "<p>Bad gateway</p>\n".repeat(5000), { status: 502 });
  expect(message.length).toBeLessThan(2000);
  expect(message).toMatch(/then run again\.$/);
});
