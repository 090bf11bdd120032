import type { Cheat } from "../state/check-facts.ts";
import { isUnsettled } from "../state/finding.ts";
import type { Ledger } from "../state/ledger.ts";
import { findingsOf } from "../state/queries.ts";
import { close, remember } from "../state/record.ts";
import { fileFoundByCode } from "./found-by-code.ts";

const AUDIT = "the audit";

/** The audit lists every cheat that stands, so one that it omits has been taken back. */
export function applyAudit(ledger: Ledger, cheats: readonly Cheat[]): void {
  const { run } = ledger;
  run.audited_tree = run.current.tree;
  const standing = new Set(
    cheats.map(({ fingerprint, ...cheat }) =>
      fileFoundByCode(ledger, { ...cheat, origin: "audit", severity: "critical", subject: fingerprint }, AUDIT),
    ),
  );
  const canJudgeTests = run.passing.length === run.settings.checks.commands.length;
  for (const finding of findingsOf(ledger)) {
    if (finding.origin !== "audit" || !isUnsettled(finding) || standing.has(finding)) continue;
    // While a check is red nothing is green by cheating, but the edit may well be there still.
    if (!canJudgeTests && finding.class.startsWith("weakened") && isStillChanged(ledger, finding.file)) continue;
    remember(ledger, finding, "resolved", AUDIT, "It no longer stands.");
    close(ledger, finding, "resolved");
  }
}

function isStillChanged({ series }: Ledger, file: string): boolean {
  return series.changed.some(({ path }) => path === file);
}
