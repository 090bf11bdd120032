import { join } from "node:path";
import type { Ledger } from "../../engine/state/ledger.ts";
import { currentRound } from "../../engine/state/phase.ts";
import { drive, reloadIfChanged } from "../../run/drive.ts";
import { type LedgerAddress, privateFolder } from "../../store/ledger-address.ts";
import { withLock } from "../../store/lock.ts";
import { endProcesses, forgetProcess, liveProcesses, registerProcess } from "../../store/processes.ts";
import { textOf } from "../../system/disk.ts";
import { writeAtomic } from "../../system/files.ts";
import { writeInside } from "../../system/inside.ts";
import { startDetached } from "../../system/process/detached.ts";
import { wrapUp } from "./ending.ts";
import type { Conversation } from "./marker.ts";
import { isAuthors, runnerFile } from "./runner-files.ts";

export function awaitsReviewers(ledger: Ledger, round = currentRound(ledger)): boolean {
  return currentRound(ledger) === round && ledger.run.pending.some((task) => !isAuthors(task));
}

function workerFile(address: LedgerAddress): string {
  return join(privateFolder(address), "round-worker");
}

export function hasWorker(address: LedgerAddress): boolean {
  const pid = Number(textOf(workerFile(address)));
  return liveProcesses(address).some((process) => process.pid === pid);
}

/** A review outlasts the host's limit on a shell call, so it runs in a process of its own, and only ever in one. */
export function ensureWorker({ address, ledger }: Conversation): Promise<void> {
  const round = currentRound(ledger);
  return withLock(address.repository, async () => {
    const latest = reloadIfChanged(address, ledger);
    if (hasWorker(address) || !latest || !awaitsReviewers(latest, round)) return;
    // A worker that was killed has left its reviewers running.
    await endProcesses(address);
    const [root, log] = [address.repository.root, runnerFile(ledger, "log")];
    writeInside(root, log, "");
    const pid = startDetached("cli.js", ["converse", "work", ledger.run.id, String(round)], root, log);
    // The caller sees that there is no worker, and says so.
    if (pid === undefined) return;
    registerProcess(address, pid);
    writeAtomic(workerFile(address), String(pid));
  });
}

/** The worker's job: one round's reviews, with their retries and specialists. */
export async function workRound(
  { address, ledger }: Conversation,
  round: number,
  show: (ledger: Ledger) => void,
): Promise<void> {
  let latest = ledger;
  try {
    const last = await drive(address, ledger, {
      takes: (task) => currentRound(latest) === round && !isAuthors(task),
      onChange: (next) => {
        latest = next;
        show(next);
      },
    });
    if (last?.result) await wrapUp(address, last, { summarizing: true });
  } finally {
    forgetProcess(address, process.pid);
  }
}
