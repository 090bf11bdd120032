import { rmSync } from "node:fs";
import { wrapUp } from "../../claude-code/conversation/ending.ts";
import { readMarker, removeMarker, sessionSchema } from "../../claude-code/conversation/marker.ts";
import { runnersFolder } from "../../claude-code/conversation/runner-files.ts";
import type { Ledger } from "../../engine/state/ledger.ts";
import type { Run } from "../../engine/state/run.ts";
import { stopRun } from "../../run/step.ts";
import type { LedgerAddress } from "../../store/ledger-address.ts";
import { ownerState } from "../../store/owner.ts";
import { endProcesses } from "../../store/processes.ts";
import type { Stored } from "../../store/read.ts";
import { isOwnFolder } from "../../system/inside.ts";
import { poll } from "../../system/poll.ts";
import { killTree } from "../../system/process/kill-tree.ts";

const OWNER_PATIENCE_MS = 3000;
const POLL_MS = 25;

export type EarlyEnd = "cancelled" | "force-done";

const MESSAGES: Record<EarlyEnd, string> = {
  cancelled: "Cancelled by the user. Run again to carry on.",
  "force-done": "Ended early by the user. NOT converged.",
};

export interface Ended {
  ledger: Ledger;
  /** Processes of the run that are still there. */
  survivors: number[];
}

/** Whether there is anything left to end. */
export function isOpen({ ledger: { run, result } }: Stored): boolean {
  return !result || run.awaiting_summary;
}

/** Ends a run whatever drives it. Its processes are ended even if its ledger cannot be saved. */
export async function endRun({ address, ledger: found }: Stored, reason: EarlyEnd): Promise<Ended> {
  const { run } = found;
  const ledger = await stopRun(address, run.id, reason, MESSAGES[reason]).catch(async (error) => {
    await endOwner(run, 0);
    await endProcesses(address);
    throw error;
  });
  const owners = await endOwner(run, OWNER_PATIENCE_MS);
  // Once a newer run has the ledger, the processes and the runners are that run's.
  if (!ledger) return { ledger: found, survivors: owners };

  // The owner may have started one more process before it saw the end.
  const survivors = [...owners, ...(await endProcesses(address))];
  await clearAway(address, ledger);
  return { ledger, survivors };
}

/** A command line leaves by itself once it sees the result. A host is the user's own window, and is never ended. */
async function endOwner({ driver, owner }: Run, patienceMs: number): Promise<number[]> {
  if (driver !== "cli" || owner.pid === process.pid) return [];
  if (await poll(() => ownerState(owner) !== "alive", POLL_MS, patienceMs)) return [];
  // Without a start time, the pid may be another program's by now.
  return owner.started === null ? [owner.pid] : killTree(owner.pid);
}

async function clearAway(address: LedgerAddress, ledger: Ledger): Promise<void> {
  const { root } = address.repository;
  const { id, owner, out_dir: outDir } = ledger.run;
  await wrapUp(address, ledger, { summarizing: false });
  if (isOwnFolder(root, outDir)) rmSync(runnersFolder(ledger), { recursive: true, force: true });
  const session = sessionSchema.safeParse(owner.session).data;
  if (session && readMarker(root, session)?.run === id) removeMarker(root, session);
}
