import { fileReports } from "../findings/reports.ts";
import { applyRulings, judgesOf } from "../findings/rulings.ts";
import { formatSpec } from "../state/agent-spec.ts";
import { isFromReview, isUnsettled, placeOf } from "../state/finding.ts";
import type { Ledger } from "../state/ledger.ts";
import type { Observation } from "../state/observation.ts";
import { findingsOf, pendingBlockers, unsettledBlockers } from "../state/queries.ts";
import type { Report, ReviewReply } from "../state/replies.ts";
import type { Heard } from "../state/run.ts";
import { countBySeverity } from "../state/severity.ts";
import type { Persona, ReviewWork } from "../state/task.ts";
import { parkStuckFindings, traceRelocations } from "./escalation.ts";

export interface Seat {
  persona: Persona | null;
  part: number | null;
}

const PLAIN_SEAT: Seat = { persona: null, part: null };

/** Opens a review in which every reviewer takes every seat, all at the same time. */
export function openReview(
  ledger: Ledger,
  purpose: ReviewWork["purpose"],
  seats: readonly Seat[] = [PLAIN_SEAT],
): ReviewWork[] {
  const { run } = ledger;
  const names: string[] = [];
  const panel = run.settings.reviewers.flatMap((agent) =>
    seats.map((seat) => {
      const wanted = [
        formatSpec(agent),
        seat.persona && `as ${seat.persona}`,
        seat.part !== null && `on part ${seat.part + 1}`,
      ]
        .filter(Boolean)
        .join(" ");
      let name = wanted;
      for (let copy = 2; names.includes(name); copy += 1) name = `${wanted} #${copy}`;
      names.push(name);
      return { agent, name, ...seat };
    }),
  );
  run.reviewing = { purpose, names, heard: [], awaiting_specialists: [] };

  // The user may have dealt with a parked finding between runs, so a run's first review looks at those too.
  const toRule = (run.round === 0 ? unsettledBlockers(ledger) : pendingBlockers(ledger)).filter(isFromReview);
  return panel.map((seat) => ({
    kind: "review",
    ...seat,
    purpose,
    ids: toRule.filter((finding) => judgesOf(finding, names).includes(seat.name)).map(({ id }) => id),
    waves: 0,
    briefings: [],
    early_findings: [],
  }));
}

export function hear(ledger: Ledger, work: ReviewWork, reply: ReviewReply): void {
  const repeated = new Set(reply.findings.map(({ file, line, class: kind }) => `${file}:${line}:${kind}`));
  const early = work.early_findings.filter(({ file, line, class: kind }) => !repeated.has(`${file}:${line}:${kind}`));
  const findings = [...early, ...reply.findings].map((report) => onThePlan(ledger, report));
  ledger.run.reviewing?.heard.push({ name: work.name, ids: work.ids, findings, rulings: reply.rulings });
}

/** Takes in a review once nobody is still at work on it. One that is incomplete keeps its reports and closes nothing. */
export function closeReview(ledger: Ledger, seen: Observation): void {
  const { run } = ledger;
  const { reviewing } = run;
  if (!reviewing) return;
  run.reviewing = null;
  // In the reviewers' order, not the replies', so that the same replies give the same ledger.
  const panel: Heard[] = reviewing.names.flatMap((name) => reviewing.heard.filter((heard) => heard.name === name));
  if (panel.length < reviewing.names.length) {
    fileReports(ledger, panel, seen);
    return;
  }

  if (reviewing.purpose !== "finalize") run.round += 1;
  const { listed, created } = fileReports(ledger, panel, seen);
  const closed = applyRulings(ledger, panel, listed);
  if (reviewing.purpose !== "finalize" && run.settings.mode !== "review") {
    traceRelocations(ledger, closed, created, seen);
    parkStuckFindings(ledger, seen);
  }
  for (const finding of findingsOf(ledger)) finding.verdict = null;
  run.reviewed = run.current;
  run.awaiting_rulings = false;
  ledger.rounds.push({
    run: run.id,
    round: run.round,
    purpose: reviewing.purpose,
    at: run.updated_at,
    reviewers: reviewing.names,
    reviewed: run.current,
    open: countBySeverity(findingsOf(ledger).filter(isUnsettled)),
    blockers: pendingBlockers(ledger).length,
    fix: null,
  });
}

/** Only the plan can be mended, so a report that cites the code that the plan speaks of is about the plan. */
function onThePlan({ run }: Ledger, report: Report): Report {
  const { mode, target } = run.settings;
  if (mode !== "plan" || report.file === target) return report;
  const evidence = report.file === "" ? report.evidence : `${placeOf(report)}: ${report.evidence}`;
  return { ...report, file: target, line: 0, evidence };
}
