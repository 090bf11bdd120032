import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { readCommandReply } from "../../../lib/agents/replies/command-reply.ts";

export const ROOT = "/project";

export const FINDING = { file: "src/a.js", line: 3, class: "leak", severity: "major", title: "T", evidence: "E" };

export const fixture = (name) => readFileSync(join(import.meta.dirname, "fixtures", name), "utf8");

/** Reads a command's output, given as text or as the value that it printed. */
export function readOutput(output, role = "review") {
  return readCommandReply(role, typeof output === "string" ? output : JSON.stringify(output), ROOT).reply;
}

export const failed = (cause, message) => ({ kind: "failure", cause, message: expect.stringMatching(message) });
export const badReply = (message) => failed("bad-reply", message);
