import type { Ledger } from "../../engine/state/ledger.ts";
import { failure } from "../../engine/state/replies.ts";
import { reloadIfChanged } from "../../run/drive.ts";
import { step } from "../../run/step.ts";
import type { Place } from "../../store/ledger-address.ts";
import { endProcesses, registerProcess } from "../../store/processes.ts";
import { isAlive } from "../../system/process/identity.ts";
import { isForHost } from "./host-tasks.ts";
import { startWorker } from "./start-worker.ts";
import { claim, claimant, claimants } from "./ticket-holders.ts";

/**
 * Sees that each task outside the host has a live worker, or else fails. A worker goes on to the tasks that follow by
 * itself, but a hook that is `leaving` cannot stay to see that it does.
 */
export async function superviseWorkers(place: Place, ledger: Ledger, leaving: boolean): Promise<void> {
  const tickets = ledger.run.pending.filter((task) => !isForHost(task)).map(({ ticket }) => ticket);
  if (tickets.length === 0) return;
  const isAnyAlive = () => claimants(place, ledger.run.id).some(isAlive);
  const unclaimed = tickets.filter((ticket) => !claimant(place, ticket));
  if (unclaimed.length > 0 && (leaving || !isAnyAlive())) employ(place, ledger.run.id, unclaimed);

  for (const ticket of tickets) {
    const worker = claimant(place, ticket);
    // A worker that has handed in its reply and left is not a dead one.
    if (!worker || isAlive(worker) || reloadIfChanged(place, ledger) !== ledger) continue;
    if (!isAnyAlive()) await endProcesses(place);
    await step(place, ticket, failure("failed", `Its worker, process ${worker.pid}, died before it had finished.`));
  }
}

/** The tickets are claimed in the worker's name, so that one that dies as it starts is found out too. */
function employ(place: Place, runId: string, tickets: readonly string[]): void {
  const worker = startWorker("work", place.repository.root, runId);
  if (worker.pid === undefined) throw new Error(`${process.execPath} could not be started.`);
  registerProcess(place, worker.pid);
  for (const ticket of tickets) claim(place, ticket, worker.pid);
}
