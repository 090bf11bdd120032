import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { replyJsonSchema } from "../../lib/agents/replies/model-reply.ts";
import { ask, FINDING, FIX, FLAWED, REVIEW, scriptCodex } from "../hosts/support/agent-call.ts";
import { inTurn, useTool } from "../hosts/support/index.ts";
import { makeRepo } from "../support/repo.ts";

const codex = { kind: "codex" };
const shell = (cmd) => useTool("exec_command", { cmd });

test("Codex reviews in a sandbox that lets it read and not write", async () => {
  const repo = makeRepo(FLAWED);
  const findings = [{ ...FINDING, id: null, suggestion: null, new_evidence: null }];
  const model = await scriptCodex(
    inTurn(
      ["I shall read it.", shell("cat sum.js; echo changed > sum.js")],
      JSON.stringify({ findings, rulings: [], unable: null }),
    ),
  );

  const { reply, usage } = await ask(codex, repo.root);

  expect(reply).toEqual({ kind: "review", ...REVIEW, specialists: [] });
  expect(usage).toEqual({ tokens: 240, cost_usd: null });
  expect(model.requests[0].outputSchema).toEqual(replyJsonSchema("review", "strict"));
  expect(model.requests[1].lastToolResult.text).toContain("a - b");
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("Codex fixes files, cannot touch git's own, and leaves its settings as they were", async () => {
  const repo = makeRepo(FLAWED);
  const { env } = await scriptCodex(
    inTurn(shell("echo 'export const sum = (a, b) => a + b;' > sum.js; git add sum.js"), JSON.stringify(FIX)),
  );
  const settings = () => readFileSync(join(env.CODEX_HOME, "config.toml"), "utf8");
  const before = settings();

  const { reply } = await ask(codex, repo.root, { role: "fix" });

  expect(reply).toMatchObject({ kind: "fix", ...FIX });
  expect(repo.read("sum.js")).toContain("a + b");
  expect(repo.git("diff", "--cached", "--name-only")).toBe("");
  expect(settings()).toBe(before);
  expect(readdirSync(env.TMPDIR).filter((name) => name.startsWith("code-improver"))).toEqual([]);
});

test("model, effort and a prompt too long for a command line reach the vendor", async () => {
  const model = await scriptCodex(inTurn(JSON.stringify(REVIEW)));
  const prompt = `Don't $(expand) "this" & that\n${"é".repeat(140_000)}`;

  await ask({ ...codex, model: "another-model", effort: "high" }, makeRepo().root, { prompt });

  expect(model.requests[0].body).toMatchObject({ model: "another-model", reasoning: { effort: "high" } });
  expect(model.requests[0].user.includes(prompt)).toBe(true);
});

test("a reply in a code fence counts like a bare one", async () => {
  await scriptCodex(inTurn(`\`\`\`json\r\n${JSON.stringify(REVIEW)}\r\n\`\`\`\n`));
  expect((await ask(codex, makeRepo(FLAWED).root)).reply).toMatchObject(REVIEW);
});
