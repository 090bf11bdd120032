import type { Ledger } from "./ledger.ts";
import { WORK_KINDS } from "./work-kinds.ts";

export function phaseOf({ run, result }: Ledger) {
  if (!result) {
    const { phase } = WORK_KINDS[run.pending[0]?.work.kind ?? "setup"];
    if (run.finalizing) return "finalizing";
    return run.settings.mode === "plan" && phase === "fixing" ? "reviewing" : phase;
  }
  if (run.awaiting_summary) return "summarizing";
  if (result.halted === "cancelled" || result.halted === "abandoned") return result.halted;
  if (result.converged || result.halted === "force-done" || (result.capped && run.settings.mode === "review"))
    return "done";
  return result.capped ? "capped" : result.escalation ? "escalated" : "halted";
}

/** The round that the run is in: a review under way counts. */
export function currentRound({ run }: Ledger): number {
  return run.round + Number(run.reviewing !== null && run.reviewing.purpose !== "finalize");
}
