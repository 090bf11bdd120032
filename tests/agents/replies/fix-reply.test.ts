import { describe, expect, it } from "vitest";
import { readCommandReply } from "../../../lib/agents/replies/command-reply.ts";
import { ROOT } from "./samples.ts";

const ASKS = { id: "a", verdict: "needs-decision", reason: "Callers rely on it" };
const read = (verdict, more = {}) =>
  readCommandReply("fix", JSON.stringify({ verdicts: [{ ...ASKS, ...verdict }], ...more }), ROOT).reply;

describe("a command's fix reply", () => {
  it.each([
    [{ options: { dry_run: false }, advice: { level: 2 }, took_back: false }, {}],
    [{}, { changed_tests: 2 }],
    [{}, { changed_tests: ["tests/a.test.js"] }],
  ])("stays valid if it has its own use for a key of ours: %j %j", (verdict, more) => {
    expect(read(verdict, more)).toEqual({ kind: "fix", verdicts: [ASKS], new_files: [] });
  });

  it.each([
    [[{ option: "Keep it", consequence: "Slow" }], "Slow"],
    [[{ consequence: "Slow", label: "Keep it" }], "Slow"],
    [["Keep it"], ""],
    ["Keep it", ""],
  ])("gives its options as %j", (options, consequence) => {
    expect(read({ options }).verdicts[0].options).toEqual([{ option: "Keep it", consequence }]);
  });

  it.each([
    [[{ file: "t.js", finding: "a", why: "Wrong" }]],
    [[{ path: "t.js", id: "a", reason: "Wrong" }]],
    [{ file: "t.js", finding: "a", why: "Wrong" }],
  ])("declares a changed test as %j", (changed_tests) => {
    expect(read({}, { changed_tests }).changed_tests).toEqual([{ file: "t.js", finding: "a", why: "Wrong" }]);
  });

  it("is refused if it declares a changed test with no reason", () => {
    expect(read({}, { changed_tests: [{ file: "t.js" }] })).toMatchObject({
      cause: "bad-reply",
      message: expect.stringMatching(/changed_tests.*why/),
    });
  });
});
