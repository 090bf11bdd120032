import * as z from "zod";
import { SEVERITIES, type Severity } from "../../engine/state/severity.ts";
import { cleanText, clip, isMapping } from "../../text.ts";
import { MAX_EVIDENCE_CHARS, MAX_PATH_CHARS } from "./limits.ts";
import { quote } from "./refusal.ts";

export function reject(context: z.RefinementCtx, message: string, ...path: PropertyKey[]): never {
  context.addIssue({ code: "custom", message, path });
  return z.NEVER;
}

/** One spelling for `newFiles`, `New Files` and `new-files`. */
export function snakeCase(word: string): string {
  return word
    .trim()
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[\s-]+/g, "_")
    .toLowerCase();
}

/** An object whose keys may be spelt in any case, and in which null stands for a key left out. */
export function record<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.preprocess((value, context) => {
    if (!isMapping(value)) return value;
    const known: Record<string, unknown> = {};
    for (const [spelling, item] of Object.entries(value)) {
      const key = Object.hasOwn(shape, spelling) ? spelling : snakeCase(spelling);
      if (!Object.hasOwn(shape, key) || item === null) continue;
      if (key in known) reject(context, "is given twice", key);
      known[key] = item;
    }
    return known;
  }, z.object(shape));
}

/** YAML reads `404` as a number even where text was meant. */
export const text = z.preprocess(
  (value) => (typeof value === "number" ? String(value) : value),
  z.string().transform((value) => cleanText(value).trim()),
);

export const filledText = text.refine((value) => value !== "", "must not be empty");

export const wholeProse = z.preprocess((value) => (isTextList(value) ? value.join("\n") : value), text);

export const prose = wholeProse.transform((value) => clip(value, MAX_EVIDENCE_CHARS));

export const pathText = text
  .refine((path) => path.length <= MAX_PATH_CHARS, `is over the limit of ${MAX_PATH_CHARS} characters`)
  .refine((path) => !/\0|^file:.*%00/is.test(path), "must not hold a NUL character");

/** One of a few words, in any case, and with a space or an underscore for its hyphen. */
export function word<Word extends string>(words: readonly Word[], synonyms: Record<string, Word> = {}) {
  const meanings = new Map([...words.map((one) => [snakeCase(one), one] as const), ...Object.entries(synonyms)]);
  return z.string().transform((value, context) => {
    const meaning = meanings.get(value.trim().toLowerCase()) ?? meanings.get(snakeCase(value));
    return meaning ?? reject(context, `must be ${words.join(" | ")}, not ${quote(value)}`);
  });
}

export const severity = word<Severity>(SEVERITIES, {
  blocker: "critical",
  high: "major",
  error: "major",
  important: "major",
  medium: "minor",
  warning: "minor",
  low: "info",
  note: "info",
  nit: "info",
});

const LINE_OR_RANGE = /^(?:lines? ?|l)?(\d{1,9})(?::\d+)?(?: ?(?:[-–—]|\.\.|to) ?l?\d+(?::\d+)?)?$/i;

/** A range stands for its first line. */
export const line = z.unknown().transform((value, context) => {
  const start = Array.isArray(value) ? (value[0] ?? 0) : isMapping(value) ? value.start : value;
  const written = typeof start === "string" || typeof start === "number" ? String(start).trim() || "0" : "";
  const digits = LINE_OR_RANGE.exec(written)?.[1];
  return digits ? Number(digits) : reject(context, `must be a line number (0 for the whole file), not ${quote(value)}`);
});

/** One item may stand for a list of it. */
export function listOf<Item extends z.ZodType>(item: Item) {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item));
}

function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}
