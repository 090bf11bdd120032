import { nextInImprove } from "./modes/improve.ts";
import { nextInPlan } from "./modes/plan.ts";
import { nextInReview } from "./modes/review.ts";
import { resultOf } from "./rounds/outcome.ts";
import { closeReview } from "./rounds/review-round.ts";
import { issue } from "./rounds/tickets.ts";
import type { Ledger } from "./state/ledger.ts";
import type { Next } from "./state/next.ts";
import type { Observation } from "./state/observation.ts";
import type { Mode } from "./state/settings.ts";

const MODES: Record<Mode, (ledger: Ledger) => Next> = {
  improve: nextInImprove,
  plan: nextInPlan,
  review: nextInReview,
};

/** Once nothing is pending: issues what the mode wants next, or ends the run. */
export function advance(ledger: Ledger, seen: Observation): void {
  const { run } = ledger;
  if (run.pending.length > 0) return;
  closeReview(ledger, seen);
  if (!run.ending) {
    const next = MODES[run.settings.mode](ledger);
    if (Array.isArray(next)) issue(ledger, next);
    else run.ending ??= next;
  }
  if (run.pending.length > 0) return;
  if (run.settings.branch && !run.done.includes("publish")) issue(ledger, [{ kind: "publish" }]);
  else finish(ledger);
}

export function finish(ledger: Ledger): void {
  const { run } = ledger;
  run.pending = [];
  run.reviewing = null;
  run.ended_at = run.updated_at;
  ledger.result = resultOf(ledger);
  if (ledger.result.converged) ledger.series.ended = true;
}
