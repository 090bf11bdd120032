import type { Ledger } from "../engine/state/ledger.ts";
import { stillTree } from "../engine/state/observation.ts";
import { transition } from "../engine/transition.ts";
import { explained } from "../errors.ts";
import type { LedgerAddress } from "../store/ledger-address.ts";
import { notified } from "./notify.ts";
import { stopRun } from "./step.ts";

/** Halts a run whose step could not be taken. If even that cannot be saved, the ledger given back is in memory only. */
export async function giveUp(address: LedgerAddress, last: Ledger, error: unknown): Promise<Ledger | null> {
  const message = explained(error);
  try {
    return await stopRun(address, last.run.id, "task-failed", message);
  } catch {
    const notes = [
      "The last step is not saved and not counted here. Its edits are still in the tree; the next run judges them.",
    ];
    const halted = transition(
      last,
      { kind: "stop", reason: "task-failed", message },
      { now: new Date().toISOString(), seen: stillTree(last.run.current), ledgerTampered: false, controls: { notes } },
    );
    return notified(address, halted);
  }
}
