import type { Ledger } from "../engine/state/ledger.ts";
import type { Settings } from "../engine/state/settings.ts";
import { addressFor } from "../store/ledger-address.ts";
import { readStored } from "../store/read.ts";
import { runFolder } from "../store/run-folder.ts";
import type { Repository } from "../system/snapshots/types.ts";

/** The ledger that a new run would go into. */
export function earlierLedger(
  repository: Repository,
  subject: Pick<Settings, "mode" | "target">,
  out: string | undefined,
): Ledger | null {
  return readStored(addressFor(repository, runFolder(repository, subject, out)))?.ledger ?? null;
}
