import { plural } from "../../text.ts";
import { escalate } from "../rounds/escalation.ts";
import { nextBatch, openFixRound } from "../rounds/fix-round.ts";
import { openReview } from "../rounds/open-review.ts";
import type { Ledger } from "../state/ledger.ts";
import type { Next } from "../state/next.ts";
import { isReviewed, latestRound, pendingBlockers } from "../state/queries.ts";
import { halt, note } from "../state/record.ts";
import type { Persona } from "../state/task.ts";

const PANEL: readonly Persona[] = ["engineer", "integrity", "operations"];
const PERSONAS: readonly Persona[] = [...PANEL, "deep-operations"];

/**
 * Plan mode: draft, then a persona a round with a revision after each. A count of blockers that does not fall is no
 * escalation here, because each persona is meant to find new things.
 */
export function nextInPlan(ledger: Ledger): Next {
  const { run } = ledger;
  const { plan, fixer, max_rounds: rounds } = run.settings;
  if (!plan?.from_draft && !run.done.includes("draft")) return [{ kind: "draft", agent: fixer }];
  if (isGone(ledger)) {
    halt(
      ledger,
      "fixer-failed",
      `The plan is no longer in ${run.settings.target}. \`code-improver undo\` puts back what was there before.`,
    );
    return null;
  }
  if (run.batches.length > 0) return nextBatch(ledger);
  if (run.relocated.length > 0) return escalate(ledger, "relocation");

  const last = latestRound(ledger);
  const blockers = pendingBlockers(ledger);
  if (last?.purpose === "round" && !last.fix && blockers.length > 0) return openFixRound(ledger);

  const unheard = PERSONAS.slice(0, rounds).filter((persona) => !run.personas_heard.includes(persona));
  if (run.round < rounds && (unheard.length > 0 || !isReviewed(run))) {
    const personas = personasFor(unheard, run.round, plan?.panel ?? false);
    run.personas_heard.push(...personas);
    return openReview(ledger, "round", undefined, personas);
  }
  if (!isReviewed(run)) return openReview(ledger, "closing");

  const escalation = escalate(ledger, null);
  if (escalation) return escalation;
  if (blockers.length === 0) return { outcome: "converged" };
  note(ledger, `NOT converged: ${plural(blockers.length, "blocker")} left on the plan after the closing review.`);
  return { outcome: "capped" };
}

function personasFor(unheard: readonly Persona[], round: number, panel: boolean): readonly Persona[] {
  if (panel && (round === 0 || unheard.length === 0)) return PANEL;
  return [unheard[0] ?? "deep-operations"];
}

/** A plan that has been deleted has no defects, and must not pass for that. */
function isGone({ run, series }: Ledger): boolean {
  const change = series.changed.find(({ path }) => path === run.settings.target);
  return change ? change.status === "deleted" : !run.settings.plan?.from_draft;
}
