import type { Audited, Cheat } from "../state/check-facts.ts";
import { type Finding, isUnsettled } from "../state/finding.ts";
import type { Ledger } from "../state/ledger.ts";
import { findingsOf } from "../state/queries.ts";
import { close, remember } from "../state/record.ts";
import { isAccepted, isChangedTest, seekRuling } from "./changed-tests.ts";
import { fileFoundByCode, findBySubject } from "./found-by-code.ts";

const AUDIT = "the audit";

/** The audit lists every cheat and changed test that stands, so one that it omits has been taken back. */
export function applyAudit(ledger: Ledger, { cheats, awaitsListing = false }: Audited): void {
  const { run } = ledger;
  run.audited_tree = run.current.tree;
  ledger.series.audit_awaits_listing = awaitsListing;
  const standing = new Set(cheats.map((cheat) => fileCheat(ledger, cheat)));
  const canJudgeTests = run.passing.length === run.settings.checks.commands.length;
  for (const finding of findingsOf(ledger)) {
    if (finding.origin !== "audit" || standing.has(finding)) continue;
    // While a check is red nothing is green by cheating, but the edit may well be there still.
    if (!canJudgeTests && needsChecks(finding) && isStillChanged(ledger, finding.file)) {
      if (isChangedTest(finding)) seekRuling(ledger, finding, true);
      continue;
    }
    if (finding.change) finding.change.stands_in = null;
    if (!isUnsettled(finding)) continue;
    remember(ledger, finding, "resolved", AUDIT, "It no longer stands.");
    close(ledger, finding, "resolved");
  }
}

/** Whether only a run of the checks can tell that this finding of the audit's is gone. */
export function needsChecks(finding: Finding): boolean {
  return finding.origin === "audit" && (finding.class.startsWith("weakened") || isChangedTest(finding));
}

function fileCheat(ledger: Ledger, cheat: Cheat): Finding {
  const { fingerprint, why = "", wasRed, ...facts } = cheat;
  followAcceptance(ledger, cheat);
  const known = findBySubject(ledger, "audit", fingerprint);
  const isSameEdit = known !== undefined && isUnsettled(known);
  const accepted = known && isAccepted(ledger, known) ? known : undefined;
  const finding =
    accepted?.status === "resolved"
      ? accepted
      : fileFoundByCode(ledger, { ...facts, origin: "audit", severity: "critical", subject: fingerprint }, AUDIT);
  if (cheat.class.endsWith("-test"))
    finding.change = {
      ...(accepted?.change ?? { why, accepted: false, was_red: wasRed }),
      stands_in: ledger.series.id,
    };
  if (isChangedTest(finding)) seekRuling(ledger, finding, isSameEdit);
  return finding;
}

/** A suppression that the user has accepted has a new fingerprint once its file is renamed. */
function followAcceptance(ledger: Ledger, { file, wording, fingerprint }: Cheat): void {
  if (!wording || findBySubject(ledger, "audit", fingerprint)) return;
  const moved = findingsOf(ledger).find(
    (finding) => finding.status === "wont-fix" && finding.file === file && finding.wording === wording,
  );
  if (moved) moved.subject = fingerprint;
}

function isStillChanged({ series }: Ledger, file: string): boolean {
  return series.changed.some(({ path }) => path === file);
}
