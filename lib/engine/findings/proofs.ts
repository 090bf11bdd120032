import type { Proof } from "../state/check-facts.ts";
import type { Ledger } from "../state/ledger.ts";
import { findingsByIds } from "../state/queries.ts";
import { close, LOOP, note, remember } from "../state/record.ts";

/** A pin that does not bite holds its finding open, even a check's that has just closed, until one does. */
export function applyProofs(ledger: Ledger, proofs: ReadonlyMap<string, Proof>): void {
  const ids = ledger.run.awaiting_proof.map(({ id }) => id);
  for (const finding of findingsByIds(ledger, ids)) {
    const proof = proofs.get(finding.id);
    if (!proof || finding.status === "wont-fix") continue;
    finding.proof = proof;
    remember(ledger, finding, "proof", LOOP, `${proof.result}: ${proof.why}`);
    if (proof.result === "proven") guardPins(ledger, proof.pins);
    if (proof.result === "inconclusive") note(ledger, `A pin was inconclusive: ${proof.why}`);
    else finding.needs_pin = proof.result === "does-not-bite";
    if (finding.origin === "check" && ledger.run.passing.includes(finding.subject ?? "")) {
      finding.status = "open";
      close(ledger, finding, "resolved");
    }
  }
  ledger.run.awaiting_proof = [];
}

function guardPins({ series }: Ledger, pins: readonly string[]): void {
  const unguarded = pins.filter((pin) => !series.proven_pins.some(({ path }) => path === pin));
  series.proven_pins.push(...unguarded.map((path) => ({ path, edits: series.edits.length })));
}
