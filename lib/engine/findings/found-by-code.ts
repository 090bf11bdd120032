import { type Finding, isUnsettled } from "../state/finding.ts";
import type { Ledger } from "../state/ledger.ts";
import { findingsOf } from "../state/queries.ts";
import { addFinding, note, remember, reopen, type Sighting } from "../state/record.ts";

/** Enters what code itself has found, a red check or a cheat, which is known again by its subject. */
export function sight(ledger: Ledger, sighting: Sighting, by: string): Finding {
  const known =
    findBySubject(ledger, sighting.origin, sighting.subject) ??
    // Another go at the same cheat is the same finding, or it could never recur.
    findingsOf(ledger).find(
      (finding) =>
        finding.origin === "audit" &&
        isUnsettled(finding) &&
        finding.open_on !== ledger.run.current.tree &&
        finding.file === sighting.file &&
        finding.class === sighting.class,
    );
  if (!known) return addFinding(ledger, sighting, by);
  if (known.status === "wont-fix") {
    note(ledger, `Accepted by you, and still so: ${sighting.title}.`);
    return known;
  }
  Object.assign(known, sighting, { end_line: sighting.line, open_on: ledger.run.current.tree });
  if (isUnsettled(known)) remember(ledger, known, "still-open", by, sighting.title);
  else reopen(ledger, known, by, sighting.title);
  return known;
}

export function findBySubject(
  ledger: Ledger,
  origin: Finding["origin"],
  subject: Sighting["subject"],
): Finding | undefined {
  return findingsOf(ledger).find((finding) => finding.origin === origin && finding.subject === subject);
}
