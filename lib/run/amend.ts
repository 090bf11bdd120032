import { relative } from "node:path";
import { isWhole, type Ledger } from "../engine/state/ledger.ts";
import { InputError } from "../errors.ts";
import { takeIn } from "../store/between-runs.ts";
import type { LedgerAddress } from "../store/ledger-address.ts";
import { withLock, withStartLock } from "../store/lock.ts";
import { readStored } from "../store/read.ts";
import { assertHoldsNoLink } from "../store/run-folder.ts";
import { save } from "../store/save.ts";
import { settleCompetingRuns } from "./competing-runs.ts";

/**
 * Changes a ledger between runs, under the lock. An interrupted run is ended and judged first, and a live one is an
 * error. With `touchesTree`, so is any other live run that writes in the user's tree.
 */
export function amend(
  address: LedgerAddress,
  change: (ledger: Ledger) => Ledger | Promise<Ledger>,
  { touchesTree = false } = {},
): Promise<Ledger> {
  return withStartLock(address.repository, async () => {
    const { busy } = await settleCompetingRuns(address, { touchesTree });
    if (busy) throw new InputError("That has to wait.", busy);
    const stored = readStored(address);
    if (!stored) throw new InputError("That run's ledger is gone.", "Start a new run.");
    const { root } = address.repository;
    const { out_dir: outDir } = stored.ledger.run;
    assertHoldsNoLink(root, relative(root, outDir));
    const { previous } = takeIn(root, stored, outDir);
    if (!isWhole(previous))
      throw new InputError("ledger.json has been replaced by a version 1 ledger.", "Start a run to import it first.");
    return withLock(address.repository, async () => save(address, await change(previous), stored.ledger.revision));
  });
}
