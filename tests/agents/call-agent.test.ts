import { expect, test } from "vitest";
import { ask, enterHost, FLAWED, REVIEW } from "../hosts/support/agent-call.ts";
import { makeFolder } from "../support/repo.ts";

test("a command is an agent", async () => {
  const folder = makeFolder({ ...FLAWED, "review.cjs": `console.log(${JSON.stringify(JSON.stringify(REVIEW))})` });
  expect((await ask({ kind: "command", command: "node review.cjs" }, folder.root)).reply).toMatchObject(REVIEW);
});

test("the conversation cannot be called", async () => {
  expect((await ask({ kind: "conversation" }, makeFolder().root)).reply.cause).toBe("unavailable");
});

test("a tree that has gone is not taken for a missing client", async () => {
  const empty = makeFolder();
  enterHost({ PATH: empty.root });
  const { reply } = await ask({ kind: "claude" }, empty.path("gone"));
  expect(reply).toMatchObject({ cause: "failed", message: expect.stringContaining("gone does not exist") });
});

test("an error of our own is a failure, not an exception", async () => {
  const empty = makeFolder();
  enterHost({ PATH: empty.root, TMPDIR: empty.path("gone") });
  const { reply } = await ask({ kind: "codex" }, empty.root);
  expect(reply).toMatchObject({ cause: "failed", message: expect.stringContaining("ENOENT") });
});
