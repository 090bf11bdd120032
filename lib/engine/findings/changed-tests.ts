import { ask } from "../questions/ask.ts";
import { type Finding, isUnsettled } from "../state/finding.ts";
import type { Ledger } from "../state/ledger.ts";
import { decisionsInForce, findingsOf } from "../state/queries.ts";
import { close, remember } from "../state/record.ts";
import type { DeclaredChange } from "../state/replies.ts";
import type { Result } from "../state/result.ts";
import type { Heard } from "../state/run.ts";

// An edit to what an existing test expects may be right. The fixer declares it, and the reviewer or the user rules on it.

const QUESTION = "Is this change to the test right?";
const WAS_RED = `${QUESTION} The test was failing at the start, so only you can say that the test was wrong and not the code.`;
const ALWAYS_ASKED = `${QUESTION} You asked to rule on such changes yourself (--test-changes ask).`;
const NO_JUDGE = `${QUESTION} No reviewer in this run gives rulings.`;

export function isChangedTest(finding: Finding): boolean {
  return finding.origin === "audit" && finding.class === "changed-test";
}

export function declareChanges({ run, series }: Ledger, changes: readonly DeclaredChange[]): void {
  if (changes.length === 0) return;
  series.declared_changes.push(...changes.map((change) => ({ ...change, edits: series.edits.length })));
  // A declaration alone changes no file, yet it changes what the audit finds.
  run.audited_tree = null;
}

export function isAccepted({ series }: Ledger, { status, change, series: filedIn }: Finding): boolean {
  if (!change) return false;
  return status === "wont-fix" || (status === "resolved" && change.accepted && filedIn === series.id);
}

/** Has the reviewer or the user asked about a change that the audit has just filed or left standing. */
export function seekRuling(ledger: Ledger, finding: Finding, isSameEdit: boolean): void {
  if (finding.status !== "open" || finding.standing === "demanded") return;
  // A decision in words is the reviewer's to apply.
  const last = finding.history.findLast(({ event }) => event === "parked" || event === "decided");
  const isAnswered = isSameEdit && last?.event === "decided";
  const wasRed = finding.change?.was_red;
  const why = wasRed ? WAS_RED : ledger.run.settings.checks.test_changes === "ask" ? ALWAYS_ASKED : null;
  if (why && !isAnswered) ask(ledger, finding, "changed-test", why);
  else if (!isSameEdit) ledger.run.awaiting_rulings = true;
}

export function awaitsRuling(finding: Finding): boolean {
  return isChangedTest(finding) && finding.status === "open" && finding.standing !== "demanded";
}

/** Silence accepts nothing: every reviewer that was asked and gives rulings must call it resolved. */
export function ruleOnChanges(ledger: Ledger, panel: readonly Heard[]): void {
  for (const finding of findingsOf(ledger).filter(awaitsRuling)) {
    const asked = panel.filter(({ ids }) => ids.includes(finding.id));
    const opinions = asked.flatMap(({ name, rulings, findings }) => {
      if (!rulings) return [];
      const own = rulings.filter(({ id }) => id === finding.id);
      for (const { ruling, reason } of own) remember(ledger, finding, ruling, name, reason);
      const isReported = findings.some(({ id }) => id === finding.id);
      return own.length > 0 && own.every(({ ruling }) => ruling === "resolved") && !isReported;
    });
    if (opinions.length === 0) {
      if (asked.length > 0) ask(ledger, finding, "changed-test", NO_JUDGE);
    } else if (finding.change && opinions.every(Boolean)) {
      finding.change.accepted = true;
      close(ledger, finding, "resolved");
    }
  }
}

/** What is built on a change that the user may refuse could all be wasted. */
export function waitsForUser(ledger: Ledger): boolean {
  return findingsOf(ledger).some((finding) => isChangedTest(finding) && finding.status === "parked");
}

/** The accepted changes that are still in the tree. */
export function acceptedTestChanges(ledger: Ledger): Result["changed_tests"] {
  const accepted = findingsOf(ledger).filter((finding) => isAccepted(ledger, finding));
  const standing = accepted.filter(({ change }) => change?.stands_in === ledger.series.id);
  // A second change to a file is ruled on together with the first, whose reason still holds.
  const isBuiltOn = ({ file, series }: Finding) =>
    series === ledger.series.id &&
    (standing.some((other) => other.file === file) ||
      findingsOf(ledger).some((other) => other.change && other.file === file && isUnsettled(other)));
  return accepted
    .filter((finding) => standing.includes(finding) || isBuiltOn(finding))
    .map(({ id, file, change }) => ({
      file,
      why: change?.why || decisionsInForce(ledger).findLast(({ about }) => about === id)?.text || "Accepted by you.",
    }))
    .filter((one, at, all) => at === all.findIndex(({ file, why }) => file === one.file && why === one.why));
}
