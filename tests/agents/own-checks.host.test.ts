import { expect, test } from "vitest";
import { checkLines } from "../../lib/agents/prompts/own-checks.ts";
import { ask, FIX, FLAWED, REVIEW, scriptClaude } from "../hosts/support/agent-call.ts";
import { inTurn, useTool } from "../hosts/support/index.ts";
import { makeRepo } from "../support/repo.ts";

const claude = { kind: "claude" };
const FILES = { ...FLAWED, "t.js": "console.log('ran');", "sub dir/u.js": "console.log('ran');" };
const running = (lines, reply) =>
  inTurn(...lines.map((command) => useTool("Bash", { command })), useTool("StructuredOutput", reply));

test("a Claude fixer is told that it may run the checks, and can run those and no other command", async () => {
  const repo = makeRepo(FILES);
  const checks = [
    ...["node t.js", "node t.js a && node t.js b", `node -e "console.log('r\\x61n')"`],
    ...checkLines(repo.root, "sub dir", ["node u.js"], repo.root),
  ];
  const others = ["node t.js more", "node t.js; node sum.js", "node t.js a", "node t.js sum.js", "node t.js s.js"];
  const model = await scriptClaude(running([...others, ...checks], FIX));

  await ask(claude, repo.root, { role: "fix", checks: [...checks, "node t.js s*.js"] });

  const { user, toolResults } = model.requests.at(-1);
  for (const line of checks) expect(user).toContain(JSON.stringify(line));
  expect(user).not.toContain("s*.js");
  expect(toolResults).toMatchObject([
    ...others.map(() => ({ isError: true, text: expect.stringMatching(/approval|permission/) })),
    ...checks.map(() => ({ text: expect.stringMatching(/^ran/) })),
  ]);
});

test("a Claude reviewer is not given them", async () => {
  const model = await scriptClaude(running(["node t.js"], REVIEW));
  await ask(claude, makeRepo(FILES).root, { checks: ["node t.js"] });
  expect(model.requests.at(-1)).toMatchObject({
    user: expect.not.stringContaining("node t.js"),
    toolResults: [{ isError: true }],
  });
});
