import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { callOnCopy } from "../../lib/agents/on-copy.ts";
import { makeRepo } from "../support/repo.ts";

const SKILL = ".claude/skills/x/SKILL.md";
const COPY = ".code-improver/copy/dot-claude/skills/x/SKILL.md";

async function fix(before, after, said = {}) {
  const repo = makeRepo({ [SKILL]: before });
  const { reply } = await callOnCopy({ root: repo.root, request: { scope: ["**"], prompt: "" } }, async () => {
    writeFileSync(repo.path(COPY), after);
    return { reply: { kind: "fix", verdicts: [], new_files: [], ...said } };
  });
  return { reply, text: readFileSync(repo.path(SKILL), "utf8") };
}

describe("a fix on a copy", () => {
  it.each(["paths: *.ts", "argument-hint: [pr] [priority]"])(
    "comes back under front matter that is no YAML: %s",
    async (line) => {
      const skill = (body, more = "") => `---\n${line}\n${more}---\n${body}\n`;
      expect((await fix(skill("Old"), skill("New"))).text).toBe(skill("New"));
      expect(await fix(skill("Old"), skill("New", "hooks: {}\n"))).toMatchObject({
        text: skill("Old"),
        reply: { denied: [SKILL] },
      });
    },
  );

  it("is reported by the real paths", async () => {
    const { reply } = await fix("Old", "New", {
      verdicts: [{ id: "a", pins: [COPY], files: [COPY] }],
      changed_tests: [{ file: COPY, why: "Wrong" }],
    });
    expect(reply).toMatchObject({ verdicts: [{ pins: [SKILL], files: [SKILL] }], changed_tests: [{ file: SKILL }] });
  });
});
