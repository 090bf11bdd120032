import * as z from "zod";
import { MAX_ROUNDS } from "../../engine/state/settings.ts";
import { clip, isMapping, oneLine } from "../../text.ts";
import { closest } from "./closest.ts";
import { type Options, optionsSchema } from "./options.ts";

export interface Problem {
  /** The keys, as `configKey` spells them, and the list positions that lead to the value. */
  path: readonly PropertyKey[];
  cause: string;
  remedy: string;
}

const CORRECT_IT = "Correct the value, or leave it out.";
const YES = /^(true|yes|on)$/i;
const NO = /^(false|no|off)$/i;
const NUMBER = /^\s*[+-]?(\d+(_\d+)*\.?\d*|\.\d+)\s*$/;
const KINDS: Readonly<Record<string, string>> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  object: "a mapping of keys to values",
};

/** `max-rounds`, `maxRounds` and `MAX_ROUNDS` are all `max_rounds`. */
export function configKey(written: string): string {
  return written
    .trim()
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replaceAll("-", "_")
    .toLowerCase();
}

export function validateOptions(value: unknown): { options: Options } | { problem: Problem } {
  const problems: Problem[] = [];
  const parsed = optionsSchema.safeParse(tidy(value ?? {}, optionsSchema, [], problems), { reportInput: true });
  const [problem] = [...problems, ...(parsed.error?.issues.map(explain) ?? [])];
  return problem ? { problem } : { options: parsed.data ?? {} };
}

/** Respells keys, drops those left blank, and reads numbers and booleans that arrived as text. */
function tidy(value: unknown, schema: z.core.$ZodType, path: readonly string[], problems: Problem[]): unknown {
  if (schema instanceof z.ZodOptional) return tidy(value, schema.unwrap(), path, problems);
  if (schema instanceof z.ZodObject && isMapping(value)) return tidyMapping(value, schema, path, problems);
  if (typeof value !== "string") return value;
  if (schema instanceof z.ZodNumber && NUMBER.test(value)) return Number(value.replaceAll("_", ""));
  if (schema instanceof z.ZodBoolean && (YES.test(value) || NO.test(value))) return YES.test(value);
  return value;
}

function tidyMapping(mapping: object, schema: z.ZodObject, path: readonly string[], problems: Problem[]): object {
  const fields = new Map<string, z.core.$ZodType>(Object.entries(schema.shape));
  const tidied = new Map<string, unknown>();
  for (const [written, value] of Object.entries(mapping)) {
    const key = configKey(written);
    const field = fields.get(key);
    const here = [...path, key];
    if (!field) {
      const cause = `unknown key ${shown([...path, written].join("."))}`;
      const meant = closest(key, [...fields.keys()]);
      const remedy = meant ? `Did you mean "${meant}"?` : `The keys are ${[...fields.keys()].join(", ")}.`;
      problems.push({ path: here, cause, remedy });
    } else if (value !== null && value !== undefined) {
      if (tidied.has(key)) problems.push({ path: here, cause: `${key} is given twice`, remedy: "Keep one." });
      tidied.set(key, tidy(value, field, here, problems));
    }
  }
  return Object.fromEntries(tidied);
}

function explain(issue: z.core.$ZodIssue): Problem {
  const name = issue.path.filter((step) => typeof step === "string").join(".") || "the options";
  const given = issue.input === undefined || issue.code === "custom" ? "" : `, not ${shown(issue.input)}`;
  const wantsQuotes = issue.code === "invalid_type" && issue.expected === "string" && issue.input !== null;
  const remedy = wantsQuotes ? "If it is meant as text, put it in quotes." : CORRECT_IT;
  return { path: issue.path, cause: `${name} ${demandOf(issue)}${given}`, remedy };
}

function demandOf(issue: z.core.$ZodIssue): string {
  const isRange = issue.code === "too_small" || issue.code === "too_big";
  if (isRange && issue.path[0] === "max_rounds") return `must be from 1 to ${MAX_ROUNDS}`;
  switch (issue.code) {
    case "too_small":
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
    case "invalid_type":
      return `must be ${KINDS[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "unrecognized_keys":
      return `takes no key ${shown(issue.keys[0])} and must be {kind, name, notes}`;
    default:
      return issue.message;
  }
}

function shown(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(clip(oneLine(value), 60));
  if (Array.isArray(value)) return "a list";
  if (value === null) return "an empty value";
  return isMapping(value) ? "a mapping" : String(value);
}
