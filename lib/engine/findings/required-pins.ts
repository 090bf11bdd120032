import { type Finding, isFromReview } from "../state/finding.ts";
import type { Ledger } from "../state/ledger.ts";
import type { FileChange } from "../state/tree-facts.ts";

const DOCS = /(\.(md|mdx|markdown|rst|adoc)|(^|\/)(docs?\/.*\.txt|(README|LICENSE|CHANGELOG|NOTICE)(\.txt)?))$/i;

/** With `require_pins`, it is the change that calls for a pin: a fixer that is stopped, or says nothing of it, owes one too. */
export function demandPins(batch: readonly Finding[], changed: readonly FileChange[]): void {
  if (changed.every(({ path }) => DOCS.test(path))) return;
  const inCode = batch.filter(({ file }) => !DOCS.test(file));
  // Code that changed in the name of a finding in the docs needs its pin too.
  for (const finding of (inCode.length > 0 ? inCode : batch).filter(isFromReview)) {
    finding.needs_pin ||= finding.proof?.result !== "proven" && finding.proof?.result !== "unnamed";
  }
}

/** The same rule for a finding whose pin has come to nothing. */
export function isPinRequired({ run, series }: Ledger, finding: Finding, wasDemanded: boolean): boolean {
  if (!run.settings.checks.require_pins || !isFromReview(finding)) return false;
  return wasDemanded || (!DOCS.test(finding.file) && series.changed.some(({ path }) => !DOCS.test(path)));
}

/** A finding that was never attempted owes no pin, once another in its batch answers for the change. */
export function excusePins(batch: readonly Finding[]): void {
  const isAnsweredFor = batch.some(
    ({ verdict, needs_pin, origin }) => verdict?.verdict === "fixed" && (needs_pin || origin === "check"),
  );
  if (!isAnsweredFor) return;
  for (const finding of batch) {
    if (!finding.history.some(({ event }) => event === "fixed")) finding.needs_pin = false;
  }
}
