import { describe, expect, test } from "vitest";
import { identify, isAlive } from "../../lib/system/process/identity.ts";
import { processTable } from "../../lib/system/process/kill-tree.ts";
import { ask, enterHost, FINDING, FLAWED, REVIEW, scriptClaude, scriptCodex } from "../hosts/support/agent-call.ts";
import { hang, hostEnv, httpError, inTurn, useTool } from "../hosts/support/index.ts";
import { TURN_USAGE } from "../hosts/support/scripted-server.ts";
import { makeRepo } from "../support/repo.ts";

const failed = (cause, words) => ({ kind: "failure", cause, message: expect.stringMatching(words) });

function treeOf(pid) {
  const family = new Set([pid]);
  const table = processTable();
  for (const parent of family) for (const row of table) if (row.parent === parent) family.add(row.pid);
  return [...family].map(identify);
}

describe.each([
  {
    kind: "claude",
    script: scriptClaude,
    answer: (reply) => useTool("StructuredOutput", reply),
    look: useTool("Glob", { pattern: "*" }),
  },
  { kind: "codex", script: scriptCodex, answer: JSON.stringify, look: useTool("exec_command", { cmd: "ls" }) },
])("$kind", ({ kind, script, answer, look }) => {
  const review = (options) => ask({ kind }, makeRepo(FLAWED).root, options);

  test.each([
    ["prose", "No issues. Not rate limited, no 401.", /No issues/],
    ["invalid JSON", '{"findings": [', /"findings": \[/],
    ["a reply of the wrong form", answer({ findings: "none" }), /findings/],
  ])("gives a bad reply, and its usage, for %s", async (_what, said, words) => {
    await script(inTurn(said));
    const { reply, usage } = await review();
    expect(reply).toEqual(failed("bad-reply", words));
    expect(usage.tokens).toBeGreaterThan(0);
  });

  test("is not failed by a finding that mentions a rate limit or a 401", async () => {
    const findings = [{ ...FINDING, title: "API Error: 429 rate limit", evidence: "unexpected status 401" }];
    await script(inTurn(answer({ findings, rulings: [] })));
    expect((await review()).reply).toMatchObject({ kind: "review", findings });
  });

  test.each([
    [401, failed("unavailable", /The key was revoked.*Log in with/)],
    [429, failed("rate-limited", /429.*Run again once/)],
  ])("reports a %i in the vendor's words without trying again", async (status, expected) => {
    const model = await script(inTurn(httpError(status, "The key was revoked")));
    expect((await review()).reply).toEqual(expected);
    expect(model.requests).toHaveLength(1);
  });

  test("recovers from a passing 500", async () => {
    const model = await script(() => (model.requests.length === 1 ? httpError(500) : answer(REVIEW)));
    expect((await review()).reply).toMatchObject(REVIEW);
  });

  test("reports an outage when the network stays down", async () => {
    (await script(hang)).close();
    expect((await review()).reply).toEqual(failed("outage", /Check the network/));
  });

  test("is unavailable when not logged in", async () => {
    enterHost(hostEnv());
    expect((await review()).reply).toEqual(failed("unavailable", /Log in with/));
  });

  test("is unavailable when not installed", async () => {
    enterHost(hostEnv({ [kind]: false }));
    expect((await review()).reply).toEqual(failed("unavailable", /npm install -g/));
  });

  test("is stopped when it hangs, with all that it started", async () => {
    let pid: number;
    let tree = [];
    await script(() => {
      tree = treeOf(pid);
      return hang();
    });
    const { reply } = await review({ timeoutMs: 10_000, onSpawn: (started) => (pid = started) });
    expect(reply).toEqual(failed("timeout", /within 10 s/));
    expect(tree).not.toEqual([]);
    expect(tree.filter(isAlive)).toEqual([]);
  });

  test("is stopped when the call is cancelled", async () => {
    const cancel = new AbortController();
    await script(({ turn }) => {
      if (turn === 1) return look;
      cancel.abort();
      return hang();
    });
    const { reply, usage } = await review({ signal: cancel.signal });
    expect(reply).toEqual(failed("failed", /cancelled/));
    // Codex tells its usage only at the end.
    expect(usage.tokens).toEqual(kind === "codex" ? null : expect.any(Number));
  });
});

test("an unknown agent is unavailable, with the install hint, before any model is paid", async () => {
  const model = await scriptClaude(hang);
  const { reply } = await ask({ kind: "agent", name: "plugin-dev:skill-reviewer" }, makeRepo().root);
  expect(reply).toEqual(failed("unavailable", /not found.*claude plugin install plugin-dev@claude-plugins-official/));
  expect(model.requests).toEqual([]);
});

const HALF_A_MESSAGE = [
  { type: "message_start", message: { id: "m", role: "assistant", content: [], usage: TURN_USAGE } },
  { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
  { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "I have" } },
  { type: "content_block_stop", index: 0 },
];
const SERVER_ERROR = { type: "error", error: { type: "api_error", message: "Internal server error" } };
const REFUSAL = [
  { type: "message_delta", delta: { stop_reason: "refusal" }, usage: TURN_USAGE },
  { type: "message_stop" },
];
const FILTERED = { type: "response.incomplete", response: { incomplete_details: { reason: "content_filter" } } };

test.each([
  [
    "claude",
    "credit that has run out",
    httpError(400, "Your credit balance is too low to access the Anthropic API."),
    failed("rate-limited", /Credit balance/),
  ],
  [
    "claude",
    "extra usage that has run out",
    httpError(400, "You're out of extra usage."),
    failed("rate-limited", /extra usage/),
  ],
  [
    "claude",
    "an error between two blocks",
    { events: [...HALF_A_MESSAGE, SERVER_ERROR] },
    failed("outage", /mid-response/),
  ],
  [
    "claude",
    "an error within a block",
    { events: [...HALF_A_MESSAGE.slice(0, -1), SERVER_ERROR] },
    failed("outage", /vendor's status/),
  ],
  ["claude", "a refusal", { events: [...HALF_A_MESSAGE, ...REFUSAL] }, failed("failed", /content filter stopped/)],
  [
    "claude",
    "a model that it is too old for",
    httpError(400, "Version 9.1.0 or newer is required."),
    failed("unavailable", /Update Claude Code/),
  ],
  ["codex", "the content filter", { events: [FILTERED] }, failed("failed", /content filter stopped/)],
  [
    "codex",
    "a model that it is too old for",
    httpError(400, "The 'gpt-9' model requires a newer version of Codex."),
    failed("unavailable", /Update Codex/),
  ],
])("%s: %s gets its real name", async (kind, _what, answer, expected) => {
  await (kind === "claude" ? scriptClaude : scriptCodex)(() => answer);
  expect((await ask({ kind }, makeRepo().root)).reply).toEqual(expected);
});
