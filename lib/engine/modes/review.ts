import { nextChallenges } from "../rounds/challenge.ts";
import { openReview } from "../rounds/open-review.ts";
import type { Ledger } from "../state/ledger.ts";
import type { Next } from "../state/next.ts";
import { unsettledBlockers } from "../state/queries.ts";
import type { Target } from "../state/reading.ts";

/** Review mode: every persona reads every part of the change, once. Blockers make it `capped`, so that it can gate CI. */
export function nextInReview(ledger: Ledger, target?: Target): Next {
  if (ledger.run.round === 0) return openReview(ledger, "round", target);
  const challenges = nextChallenges(ledger);
  if (challenges.length > 0) return challenges;
  return { outcome: unsettledBlockers(ledger).length > 0 ? "capped" : "converged" };
}
