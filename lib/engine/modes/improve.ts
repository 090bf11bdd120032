import { plural } from "../../text.ts";
import { waitsForUser } from "../findings/changed-tests.ts";
import { haltOnUnread } from "../parts/coverage.ts";
import { escalate, isStalled } from "../rounds/escalation.ts";
import { nextInFinalize } from "../rounds/finalize.ts";
import { nextBatch, openFixRound } from "../rounds/fix-round.ts";
import { haltOnUndeclared } from "../rounds/guard.ts";
import { openReview } from "../rounds/open-review.ts";
import { nextVerification } from "../rounds/verification.ts";
import type { Ledger } from "../state/ledger.ts";
import type { Next } from "../state/next.ts";
import { isReviewed, pendingBlockers } from "../state/queries.ts";
import type { Target } from "../state/reading.ts";
import { note } from "../state/record.ts";

/** The improve loop: what comes next, asked whenever nothing is pending. */
export function nextInImprove(ledger: Ledger, target?: Target): Next {
  const { run } = ledger;
  if (run.finalizing) return nextInFinalize(ledger, target);
  if (run.batches.length > 0) return nextBatch(ledger);

  const verification = nextVerification(ledger);
  if (verification) return [verification];
  if (run.settings.branch && run.committed_tree !== run.current.tree && run.fix_rounds > 0) return [{ kind: "commit" }];

  if (run.relocated.length > 0) return escalate(ledger, "relocation");
  if (waitsForUser(ledger)) return escalate(ledger, null);
  if (!isReviewed(run)) return openReview(ledger, "round", target);
  if (isStalled(ledger)) return escalate(ledger, "counts-non-decreasing");

  const blockers = pendingBlockers(ledger);
  if (blockers.length > 0 && run.fix_rounds < run.settings.max_rounds) return openFixRound(ledger);
  const escalation = escalate(ledger, null);
  if (escalation) return escalation;
  if (blockers.length > 0) {
    note(
      ledger,
      `NOT converged: ${plural(blockers.length, "blocker")} left after ${plural(run.fix_rounds, "fix round")}. Run again to carry on.`,
    );
    return haltOnUnread(ledger, target) ? null : { outcome: "capped" };
  }

  if (haltOnUndeclared(ledger) || haltOnUnread(ledger, target)) return null;
  if (ledger.series.changed.length === 0) return { outcome: "converged" };
  run.finalizing = true;
  return nextInFinalize(ledger, target);
}
