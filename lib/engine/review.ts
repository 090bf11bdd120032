import type { Ledger } from "./ledger.ts";
import type { Next } from "./next.ts";
import { unsettledBlockers } from "./queries.ts";
import { openReview } from "./review-round.ts";
import type { Persona } from "./task.ts";

const PERSONAS: readonly Persona[] = ["author", "reviewer", "security"];

/** Review mode: every persona reads every part of the change, once. Blockers make it `capped`, so that it can gate CI. */
export function nextInReview(ledger: Ledger): Next {
  const { round, settings } = ledger.run;
  if (round > 0) return { outcome: unsettledBlockers(ledger).length > 0 ? "capped" : "converged" };
  const parts = settings.review?.parts ?? [];
  const indexes = parts.length > 1 ? parts.map((_, index) => index) : [null];
  return openReview(
    ledger,
    "round",
    PERSONAS.flatMap((persona) => indexes.map((part) => ({ persona, part }))),
  );
}
