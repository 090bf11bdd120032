import { openReview } from "../rounds/review-round.ts";
import type { Ledger } from "../state/ledger.ts";
import type { Next } from "../state/next.ts";
import { unsettledBlockers } from "../state/queries.ts";
import { halt } from "../state/record.ts";
import type { Persona } from "../state/task.ts";

const PERSONAS: readonly Persona[] = ["author", "reviewer", "security"];

/** Review mode: every persona reads every part of the change, once. Blockers make it `capped`, so that it can gate CI. */
export function nextInReview(ledger: Ledger): Next {
  const { round, settings } = ledger.run;
  if (round > 0) return conclude(ledger);
  const parts = settings.review?.parts ?? [];
  const indexes = parts.length > 1 ? parts.map((_, index) => index) : [null];
  return openReview(
    ledger,
    "round",
    PERSONAS.flatMap((persona) => indexes.map((part) => ({ persona, part }))),
  );
}

/** A change is not clean for being too large to read. */
function conclude(ledger: Ledger): Next {
  if (unsettledBlockers(ledger).length > 0) return { outcome: "capped" };
  if (!ledger.run.settings.review?.has_unread) return { outcome: "converged" };
  halt(
    ledger,
    "budget",
    "No blocker in what was read, but some files were NOT READ. Split the change, or mark files that a program wrote as linguist-generated in the base's .gitattributes.",
  );
  return null;
}
