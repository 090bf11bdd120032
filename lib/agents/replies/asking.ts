import * as z from "zod";
import type { Verdict } from "../../engine/state/replies.ts";
import { clip } from "../../text.ts";
import { filledText, record, wholeProse } from "./fields.ts";
import { MAX_EVIDENCE_CHARS } from "./limits.ts";

const choice = z.preprocess(
  (value) => (typeof value === "string" ? { option: value } : value),
  record({ option: filledText, consequence: wholeProse.default("") }),
);

/** The fields of a verdict in which a fixer speaks to the user. */
export const askingFields = {
  reason: wholeProse.default(""),
  options: z.array(choice).optional(),
  advice: wholeProse.optional(),
  took_back: z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(filledText)).optional(),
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
