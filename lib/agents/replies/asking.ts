import * as z from "zod";
import type { Verdict } from "../../engine/state/replies.ts";
import { clip, isMapping } from "../../text.ts";
import { filledText, listOf, record, snakeCase, wholeProse } from "./fields.ts";
import { MAX_EVIDENCE_CHARS } from "./limits.ts";

const choice = z.preprocess(
  (value) => (isMapping(value) ? withOption(value) : { option: value }),
  record({ option: filledText, consequence: wholeProse.default("") }),
);

/** A model that has not seen the schema may give the option under any key. */
function withOption(choice: Record<string, unknown>): Record<string, unknown> {
  const named = Object.entries(choice).filter(([key]) => snakeCase(key) !== "consequence");
  if (named.some(([key]) => snakeCase(key) === "option")) return choice;
  return { ...choice, option: named.flatMap(([, value]) => (typeof value === "string" ? value : [])).join(": ") };
}

/** The fields of a verdict in which a fixer speaks to the user. A command may have its own use for the optional ones. */
export const askingFields = {
  reason: wholeProse.default(""),
  options: listOf(choice).optional().catch(undefined),
  advice: wholeProse.optional().catch(undefined),
  took_back: listOf(filledText).optional().catch(undefined),
};

type Asked = Pick<Verdict, "reason" | "options" | "advice" | "took_back">;

/** A question is kept whole. Any other reason is evidence, and is shortened as evidence is. */
export function whatIsAsked(verdict: Verdict["verdict"], { reason, options, advice, took_back }: Asked): Asked {
  return {
    reason: verdict === "needs-decision" ? reason : clip(reason, MAX_EVIDENCE_CHARS),
    ...(options?.length && { options }),
    ...(advice && { advice }),
    ...(took_back?.length && { took_back }),
  };
}
