import * as z from "zod";
import { type AgentReply, UNKNOWN_USAGE, type Usage } from "../../engine/state/replies.ts";
import { record } from "./fields.ts";
import { findReply, type Signs } from "./find-reply.ts";
import { hasKey, readFinalize, readFix, readReview, readUnable } from "./normalise.ts";
import { orBadReply, parseOrRefuse, Refusal } from "./refusal.ts";
import { readSarif } from "./sarif/read-sarif.ts";

export type CommandRole = "review" | "fix" | "finalize";

export interface CommandReply {
  /** Null when nothing in the output tries to be a reply. */
  reply: AgentReply | null;
  usage: Usage;
}

const REVIEW_SIGNS: Signs = {
  keys: ["findings", "rulings", "unable", "runs"],
  fragment: anyOf(
    /"(?:findings|rulings|unable|runs)"\s*:/,
    /findings'?: *\[/,
    /^(?:unable|severity|ruling):/,
    // A line of a finding or a ruling, in YAML's block style or in its flow style.
    /^[ \t-]+(?:\{.*\b)?["']?(?:[Ss]everity|SEVERITY|[Rr]uling|RULING)["']?:/,
  ),
};

// Narrower, because a formatter's output quotes the code that it works on.
const FIX_SIGNS: Signs = {
  keys: ["verdicts", "new_files", "newFiles", "unable"],
  fragment: anyOf(/\{\s*"verdicts"\s*:/, /^[ \t-]*"?verdict"?: *"?(?:fixed|rejected|needs-decision)/),
};

const usageSchema = record({
  usage: record({ tokens: z.number().min(0).optional(), cost_usd: z.number().min(0).optional() }).optional(),
});

/** Reads what a command printed. Never throws. */
export function readCommandReply(role: CommandRole, output: string, root: string): CommandReply {
  let usage = UNKNOWN_USAGE;
  const reply = orBadReply(() => {
    const value = findReply(output, role === "review" ? REVIEW_SIGNS : FIX_SIGNS);
    if (value === undefined) return null;
    // Kept even if the rest is refused: it was spent.
    usage = { ...UNKNOWN_USAGE, ...parseOrRefuse(usageSchema, value).usage };
    return readUnable(value) ?? readRole(role, value, root);
  });
  return { reply, usage };
}

function readRole(role: CommandRole, value: unknown, root: string): AgentReply {
  if (role === "fix") return readFix(value, root);
  if (role === "finalize") return readFinalize(value, root);
  if (!hasKey(value, "runs")) return readReview(value, "command", root);
  if (!hasKey(value, "findings")) return readSarif(value, root);
  if (hasKey(value, "version")) throw new Refusal("it has both findings and SARIF runs; print one or the other");
  return readReview(value, "command", root);
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "m");
}
