import { discountFixes } from "./findings/counted-fixes.ts";
import { nextInImprove } from "./modes/improve.ts";
import { nextInPlan } from "./modes/plan.ts";
import { nextInReview } from "./modes/review.ts";
import { haltOnUnread, listUnread } from "./parts/coverage.ts";
import { nextCalls } from "./rounds/open-review.ts";
import { resultOf } from "./rounds/outcome.ts";
import { closeReview } from "./rounds/review-round.ts";
import { issue } from "./rounds/tickets.ts";
import type { Ledger } from "./state/ledger.ts";
import type { Next } from "./state/next.ts";
import type { Observation } from "./state/observation.ts";
import type { Target } from "./state/reading.ts";
import type { Mode } from "./state/settings.ts";

const MODES: Record<Mode, (ledger: Ledger, target?: Target) => Next> = {
  improve: nextInImprove,
  plan: nextInPlan,
  review: nextInReview,
};

/** Starts the reviews that wait. Once nothing is pending, it issues what the mode wants next, or ends the run. */
export function advance(ledger: Ledger, seen: Observation): void {
  const { run } = ledger;
  const calls = nextCalls(ledger);
  if (calls.length > 0) issue(ledger, calls);
  if (run.pending.length > 0) return;
  closeReview(ledger, seen);
  if (!run.ending) {
    const next = MODES[run.settings.mode](ledger, seen.target);
    if (Array.isArray(next)) issue(ledger, next);
    else if (next?.outcome !== "converged" || !haltOnUnread(ledger, seen.target)) run.ending ??= next;
  }
  if (run.pending.length > 0) return;
  takeStock(ledger, seen);
  if (run.settings.branch && !run.done.includes("publish")) issue(ledger, [{ kind: "publish" }]);
  else finish(ledger);
}

/** What a result needs to know of the final tree. It comes before publishing, since a pull request gives the result. */
export function takeStock(ledger: Ledger, seen: Observation): void {
  listUnread(ledger, seen.target);
  discountFixes(ledger);
}

export function finish(ledger: Ledger): void {
  const { run } = ledger;
  run.pending = [];
  run.reviewing = null;
  run.ended_at = run.updated_at;
  ledger.result = resultOf(ledger);
  run.unread_files = [];
  if (ledger.result.converged) ledger.series.ended = true;
}
