// /workflows shows phases and labels, and no log, so these are all that the user sees of a run's progress.
import type { Ledger } from "../../engine/state/ledger.ts";
import { currentRound } from "../../engine/state/phase.ts";
import { SEVERITIES } from "../../engine/state/severity.ts";
import type { AgentWork } from "../../engine/state/task.ts";
import { activityOf } from "../../engine/wording.ts";
import { printable } from "../../text.ts";

export function phaseTitle(ledger: Ledger, work: AgentWork): string {
  if (ledger.run.finalizing) return "Finalize";
  const round = `Round ${currentRound(ledger)}`;
  if (work.kind !== "fix") return `${round}: review`;
  const open = ledger.rounds.findLast(({ run }) => run === ledger.run.id)?.open;
  const counts = SEVERITIES.flatMap((severity) => (open?.[severity] ? `${open[severity]} ${severity}` : []));
  return `${round}: fix${counts.length > 0 ? ` (${counts.join(", ")})` : ""}`;
}

export function labelOf(ledger: Ledger, work: AgentWork): string {
  const round = ledger.run.finalizing ? "" : `Round ${currentRound(ledger)}: `;
  const toRule = work.kind === "review" && work.ids.length > 0 ? `, ${work.ids.length} to rule on` : "";
  return printable(`${round}${activityOf(work, ledger.run.settings)}${toRule}`);
}
