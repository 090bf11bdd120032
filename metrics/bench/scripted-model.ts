import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { type Answer, type AnthropicRequest, useTool } from "../../tests/hosts/support/index.ts";
import { sourcePath } from "./repositories.ts";
import { reportAt } from "./scripted-run.ts";

const replySchemaSchema = z.object({ properties: z.record(z.string(), z.object({ const: z.unknown().optional() })) });
const NARRATION = " // fixed in this round";

/** A reply, and those of its words that were the model's own to choose. */
export interface Said {
  reply: Record<string, unknown>;
  own: unknown;
}

/**
 * Plays every agent of a workflow that takes `fixRounds` rounds, and keeps what each said. It copies whatever a schema
 * demands. Each review finds one defect fewer than the last, and the finalizer has work, which costs the most agents.
 */
export function scriptedModel(root: string, args: object, fixRounds: number) {
  const said: Said[] = [];
  let [reviews, defects] = [0, 0];
  const edit = (file: string, change: (text: string) => string) =>
    writeFileSync(join(root, file), change(readFileSync(join(root, file), "utf8")));

  function judge(fields: readonly string[], pending: readonly { id: string; file: string }[]): Said {
    const onEach = (own: object) => pending.map(({ id }) => ({ id, ...own }));
    if (fields.includes("findings")) {
      const findings = Array.from({ length: Math.max(0, fixRounds - reviews++) }, () =>
        reportAt(sourcePath(defects++), 1),
      );
      const ruling = { ruling: "resolved", reason: "Read it again." };
      return { reply: { findings, rulings: onEach(ruling) }, own: [findings, ruling] };
    }
    if (fields.includes("verdicts")) {
      for (const { file } of pending) edit(file, (text) => text.replace(");", `, checked);${NARRATION}`));
      const verdict = { verdict: "fixed", reason: "The input is checked first." };
      return { reply: { verdicts: onEach(verdict) }, own: verdict };
    }
    if (!fields.includes("summary")) return { reply: {}, own: null };
    edit(sourcePath(0), (text) => text.replace(NARRATION, ""));
    const summary = { summary: "Took out a comment." };
    return { reply: summary, own: summary };
  }

  function script({ agentId, turn, tools, user }: AnthropicRequest): Answer {
    if (!agentId) return turn === 1 ? useTool("Workflow", { name: "code-improver:improve", args }) : "Done.";
    if (turn > 1) throw new Error("A reply of judgement and the schema's constants was not enough.");
    const { properties } = replySchemaSchema.parse(tools.StructuredOutput);
    const constants = Object.entries(properties).flatMap(([key, field]) =>
      "const" in field ? [[key, field.const]] : [],
    );
    const pending = [...user.matchAll(/\{"id":"(.+?)","file":"(.+?)"/g)].map(([, id = "", file = ""]) => ({
      id,
      file,
    }));
    const { reply, own } = judge(Object.keys(properties), pending);
    const whole = { ...Object.fromEntries(constants), ...reply };
    said.push({ reply: whole, own });
    return useTool("StructuredOutput", whole);
  }

  return { script, said };
}
