import type * as z from "zod";
import { type Failure, failure } from "../../engine/state/replies.ts";
import { clip } from "../../text.ts";
import { MAX_FINDINGS, MAX_NESTING, MAX_REPLY_BYTES, MEGABYTE } from "./limits.ts";

const PROBLEMS_SHOWN = 5;

/** Why a reply cannot be used. It never leaves the readers, which return it as a failure. */
export class Refusal extends Error {
  override name = "Refusal";
}

export function orBadReply<Reply>(read: () => Reply): Reply | Failure {
  try {
    return read();
  } catch (error) {
    if (error instanceof Refusal) return failure("bad-reply", `The reply cannot be used: ${error.message}.`);
    throw error;
  }
}

export function parseOrRefuse<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value, { error: describeWrongType });
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const problems = issues.slice(0, PROBLEMS_SHOWN).map(({ path, message }) => `${placeOf(path)} ${message}`);
  if (issues.length > PROBLEMS_SHOWN) problems.push(`and ${issues.length - PROBLEMS_SHOWN} more`);
  throw new Refusal(problems.join("; "));
}

/** A value from a reply as a message shows it: short, and with control characters escaped. */
export function quote(value: unknown): string {
  return clip(JSON.stringify(value) ?? "nothing", 80);
}

export function tooLarge(limit: number, what = "it"): Refusal {
  return new Refusal(`${what} is over the limit of ${limit / MEGABYTE} MB; report less at a time`);
}

export function tooDeep(): Refusal {
  return new Refusal(`it is nested deeper than the limit of ${MAX_NESTING} levels`);
}

export function repeatedKey(key: unknown): Refusal {
  return new Refusal(`the key ${quote(key)} is given twice`);
}

export function refuseTooManyFindings(count: number): void {
  if (count <= MAX_FINDINGS) return;
  throw new Refusal(`it has ${count} findings, over the limit of ${MAX_FINDINGS}; review less at a time`);
}

/** Comes first, so that nothing later can recurse too far or take too long. */
export function refuseOversize(reply: unknown): void {
  let size = 0;
  const measure = (value: unknown, depth: number): void => {
    size += typeof value === "string" ? value.length : 1;
    if (size > MAX_REPLY_BYTES) throw tooLarge(MAX_REPLY_BYTES);
    if (typeof value !== "object" || value === null) return;
    if (depth > MAX_NESTING) throw tooDeep();
    for (const child of Object.values(value)) measure(child, depth + 1);
  };
  measure(reply, 1);
}

function describeWrongType(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return "is missing";
  if (issue.code === "invalid_value") return `must be ${issue.values.join(" | ")}, not ${quote(issue.input)}`;
  if (issue.code !== "invalid_type") return undefined;
  return `must be ${/^[aeiou]/.test(issue.expected) ? "an" : "a"} ${issue.expected}, not ${quote(issue.input)}`;
}

function placeOf(path: readonly PropertyKey[]): string {
  const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`));
  return clip(steps.join("").replace(/^\./, ""), 120) || "it";
}
