import type { Ledger } from "../engine/state/ledger.ts";
import { decisionsInForce } from "../engine/state/queries.ts";
import type { Settings } from "../engine/state/settings.ts";
import { addressFor } from "../store/ledger-address.ts";
import { readStored } from "../store/read.ts";
import { runFolder } from "../store/run-folder.ts";
import type { Repository } from "../system/snapshots/types.ts";
import { plural } from "../text.ts";

/** The ledger that a new run would go into. */
export function earlierLedger(
  repository: Repository,
  subject: Pick<Settings, "mode" | "target">,
  out: string | undefined,
): Ledger | null {
  return readStored(addressFor(repository, runFolder(repository, subject, out)))?.ledger ?? null;
}

/** Decisions outlive a series, which may surprise someone who has moved on to another subject. */
export function notesOnOldDecisions(earlier: Ledger | null, topic: string): string[] {
  const count = earlier && earlier.run.settings.topic !== topic ? decisionsInForce(earlier).length : 0;
  if (count === 0) return [];
  return [`Still in force from earlier runs: ${plural(count, "decision")}. \`code-improver decide\` can revoke one.`];
}
