import type { Ledger } from "../../engine/state/ledger.ts";
import { failure } from "../../engine/state/replies.ts";
import { reloadIfChanged } from "../../run/drive.ts";
import { step } from "../../run/step.ts";
import type { LedgerAddress } from "../../store/ledger-address.ts";
import { endProcesses, registerProcess } from "../../store/processes.ts";
import { startDetached } from "../../system/process/detached.ts";
import { isAlive } from "../../system/process/identity.ts";
import { isForHost } from "./host-tasks.ts";
import { holderOf, takeTicket, ticketHolders } from "./ticket-holders.ts";

/**
 * Sees that each task outside the host has a live worker, or else fails. A worker goes on to the tasks that follow by
 * itself, but a hook that is `leaving` cannot stay to see that it does.
 */
export async function superviseWorkers(
  address: LedgerAddress,
  ledger: Ledger,
  leaving: boolean,
  workflowFolder = "",
): Promise<void> {
  const tickets = ledger.run.pending.filter((task) => !isForHost(task)).map(({ ticket }) => ticket);
  if (tickets.length === 0) return;
  const isAnyAlive = () => ticketHolders(address, ledger.run.id).some(isAlive);
  const unclaimed = tickets.filter((ticket) => !holderOf(address, ticket));
  if (unclaimed.length > 0 && (leaving || !isAnyAlive())) employ(address, ledger.run.id, unclaimed, workflowFolder);

  for (const ticket of tickets) {
    const worker = holderOf(address, ticket);
    // A worker that has handed in its reply and left is not a dead one.
    if (!worker || isAlive(worker) || reloadIfChanged(address, ledger) !== ledger) continue;
    if (!isAnyAlive()) await endProcesses(address);
    await step(address, ticket, failure("failed", `Its worker, process ${worker.pid}, died before it had finished.`));
  }
}

/** The tickets are claimed in the worker's name, so that one that dies as it starts is found out too. */
function employ(address: LedgerAddress, runId: string, tickets: readonly string[], workflowFolder: string): void {
  const { root } = address.repository;
  const pid = startDetached("worker.js", ["work", root, runId, workflowFolder], root);
  if (pid === undefined) throw new Error(`${process.execPath} could not be started.`);
  registerProcess(address, pid);
  for (const ticket of tickets) takeTicket(address, ticket, pid);
}
