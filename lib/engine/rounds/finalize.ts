import { plural } from "../../text.ts";
import type { Ledger } from "../state/ledger.ts";
import type { Next } from "../state/next.ts";
import { isReviewed, unsettledBlockers } from "../state/queries.ts";
import type { Target } from "../state/reading.ts";
import { halt, note } from "../state/record.ts";
import { haltOnUndeclared } from "./guard.ts";
import { openReview } from "./open-review.ts";
import { nextVerification } from "./verification.ts";

/** After a clean review of a changed tree: clean up, have that reviewed, set the version, and check it all once more. */
export function nextInFinalize(ledger: Ledger, target?: Target): Next {
  const { run } = ledger;
  const { finalizer, finalize, plugin } = run.settings;
  if (!run.done.includes("finalize") && (finalize.narration_strip || finalize.docs_pass)) {
    if (finalizer) return [{ kind: "finalize", agent: finalizer }];
    note(ledger, "The finalize clean-up was skipped because the fixer is not a model. Name a --finalizer to have it.");
  }
  if (!isReviewed(run)) return openReview(ledger, "finalize", target);
  if (haltOnRegressions(ledger) || haltOnUndeclared(ledger)) return null;
  if (!run.done.includes("version") && finalize.version_bump && plugin !== null) return [{ kind: "version" }];

  const verification = nextVerification(ledger);
  return verification ? [verification] : { outcome: "converged" };
}

function haltOnRegressions(ledger: Ledger): boolean {
  const blockers = unsettledBlockers(ledger);
  if (blockers.length === 0) return false;
  ledger.run.regressions = blockers.map(({ file, line, title }) => ({ file, line, why: title }));
  halt(
    ledger,
    "finalize-regression",
    `The finalize pass left ${plural(blockers.length, "blocker")} in code that had passed review. ` +
      "Run again to have that fixed, or take the pass back with `code-improver undo --finalize`.",
  );
  return true;
}
