import { type Finding, isUnsettled } from "../state/finding.ts";
import type { Ledger } from "../state/ledger.ts";
import { findingsOf } from "../state/queries.ts";
import { addFinding, type FindingFacts, note, remember, reopen } from "../state/record.ts";

/** Enters what code itself has found, a red check or a cheat, which is known again by its subject. */
export function fileFoundByCode(ledger: Ledger, facts: FindingFacts, by: string): Finding {
  const known =
    findBySubject(ledger, facts.origin, facts.subject) ??
    // Another go at the same cheat is the same finding, or it could never recur.
    findingsOf(ledger).find(
      (finding) =>
        finding.origin === "audit" &&
        isUnsettled(finding) &&
        finding.open_on !== ledger.run.current.tree &&
        finding.file === facts.file &&
        finding.class === facts.class,
    );
  if (!known) return addFinding(ledger, facts, by);
  if (known.status === "wont-fix") {
    note(ledger, `Accepted by you, and still so: ${facts.title}.`);
    return known;
  }
  Object.assign(known, facts, { end_line: facts.line, open_on: ledger.run.current.tree });
  if (isUnsettled(known)) remember(ledger, known, "still-open", by, facts.title);
  else reopen(ledger, known, by, facts.title);
  return known;
}

export function findBySubject(
  ledger: Ledger,
  origin: Finding["origin"],
  subject: FindingFacts["subject"],
): Finding | undefined {
  return findingsOf(ledger).find((finding) => finding.origin === origin && finding.subject === subject);
}
