import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, it } from "vitest";
import { allowCommand, commandsIn, disallowCommand, untrustedCommands } from "../../lib/request/trust/trust.ts";
import { allowedCommands } from "../../lib/request/trust/trust-store.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

beforeEach(() => {
  process.env.XDG_CONFIG_HOME = makeFolder().root;
});

function storeFile() {
  const folder = join(process.env.XDG_CONFIG_HOME, "code-improver", "allowed");
  return join(folder, readdirSync(folder)[0]);
}

it("keeps an approval outside the repository, private, for its worktrees and no other repository", async () => {
  const repo = makeRepo();
  const worktree = makeFolder().path("linked");
  repo.git("worktree", "add", "-q", worktree);
  await allowCommand(repo.root, "npm test");
  await allowCommand(repo.root, " npm test ");
  expect(await allowedCommands(worktree)).toEqual(["npm test"]);
  expect(await allowedCommands(makeRepo().root)).toEqual([]);
  expect(statSync(storeFile()).mode & 0o777).toBe(0o600);
  expect(repo.git("status", "--porcelain", "--ignored")).toBe("");
  expect(await disallowCommand(repo.root, "npm test")).toBe(true);
  expect(await disallowCommand(repo.root, "npm test")).toBe(false);
  expect(await allowedCommands(repo.root)).toEqual([]);
});

it("loses no approval when several are given at once", async () => {
  const { root } = makeRepo();
  await Promise.all(["a", "b", "c", "d"].map((command) => allowCommand(root, command)));
  expect((await allowedCommands(root)).sort()).toEqual(["a", "b", "c", "d"]);
});

it.each([
  ["{ half", "cannot be read"],
  ['{"version": 1, "commands": "all"}', "cannot be read"],
  ['{"version": 2}', "newer code-improver"],
])("leaves the store %s as it is, and says so", async (content, message) => {
  const { root } = makeRepo();
  await allowCommand(root, "a");
  writeFileSync(storeFile(), content);
  await expect(allowCommand(root, "b")).rejects.toThrow(message);
  await expect(untrustedCommands(root, ["a"], "HEAD")).rejects.toThrow(message);
  expect(readFileSync(storeFile(), "utf8")).toBe(content);
});

it("lists everything in the options that runs", () => {
  const reviewer = ["claude", "Codex:small", "command: lint a:b\nmore", { kind: "agent", name: "command:x" }];
  const options = { reviewer, fixer: "command:fix", finalizer: "codex", check: ["t"], pin_command: "p", setup: "s" };
  expect(commandsIn(options)).toEqual(["t", "p", "s", "codex", "lint a:b\nmore", "fix"]);
});

it("trusts the committed config and approvals, but not the working file, the index or a longer line", async () => {
  const repo = makeRepo({ ".code-improver.yaml": "check: committed\n" });
  repo.write({ ".code-improver.yaml": "check: staged\n" });
  repo.git("add", "-A");
  await allowCommand(repo.root, "allowed");
  const wanted = ["committed", "staged", "allowed", "allowed && more"];
  expect(await untrustedCommands(repo.root, wanted, "HEAD")).toEqual(["staged", "allowed && more"]);
  expect(await untrustedCommands(repo.root, ["staged"], "")).toEqual(["staged"]);
});

it("trusts nothing in a committed config that is broken", async () => {
  const { root } = makeRepo({ ".code-improver.yaml": "check: a\nnonsense: 1\n" });
  expect(await untrustedCommands(root, ["a"], "HEAD")).toEqual(["a"]);
});
