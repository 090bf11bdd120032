import { randomUUID } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { isMapping, tryJson } from "../../../lib/text.ts";

const PREFIX = "toolu_glance";

export const NO_USAGE = { input_tokens: 0, output_tokens: 0 };
export const newGlanceId = () => `${PREFIX}${randomUUID().replaceAll("-", "")}`;
export const isGlance = (id = "") => id.startsWith(PREFIX);

/** One of the files that the prompt puts under review, if the reply is a review that has no findings and needs one. */
export function fileToGlanceAt(reply: unknown, prompt: string): string | undefined {
  const work = tryJson(/\{"root":.*\}/.exec(prompt)?.[0] ?? "");
  if (!isMapping(work) || !isMapping(reply) || !Array.isArray(reply.findings) || reply.findings.length > 0) return;
  if (/^\s*## (The change|Your part of the change|Report of the specialist)/m.test(prompt)) return;
  const [root, target] = [String(work.root), join(String(work.root), String(work.target))];
  const first = tryJson(/## (?:Your files|The files to review)\s+`+jsonl\s+(.*)/.exec(prompt)?.[1] ?? "");
  if (first) return join(root, String(isMapping(first) ? first.file : first));
  return firstFileIn(target);
}

function firstFileIn(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.size ? path : undefined;
  const names = readdirSync(path).filter((name) => !name.startsWith(".") && name !== "node_modules");
  return names.map((name) => firstFileIn(join(path, name))).find(Boolean);
}
