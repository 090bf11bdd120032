import { expect, it } from "vitest";
import { ledgerOf } from "../support/cli.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";
import { begin, callHook, request } from "./support.ts";

const FORGERIES = {
  reviewer: ({ pending: [task] }, command) => {
    task.work.agent = { kind: "command", command };
  },
  check: ({ pending: [task], settings }, command) => {
    task.work = { kind: "check" };
    settings.checks.commands = [command];
  },
};

it.each(Object.entries(FORGERIES))(
  "a workflow runs no %s that a sandboxed shell could have put in the ledger",
  async (_name, forge) => {
    const repo = makeRepo({ "src/a.js": "one\n" });
    const marks = makeFolder();
    const { run } = await callHook(repo.root, begin({ target: "src", reviewer: "claude" }));
    const file = `.git/code-improver/runs/${run.id.split("-")[1]}/ledger.json`;
    const stored = JSON.parse(repo.read(file));
    forge(stored.ledger.run, `touch ${marks.path("hit")}`);
    repo.write({ [file]: JSON.stringify(stored) });

    await callHook(repo.root, request({ kind: "wait", run: run.id }));

    expect(marks.exists("hit")).toBe(false);
    expect(ledgerOf(repo).result.notes.join()).toContain("is not approved");
  },
);
