import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { runIdOf } from "../../engine/rounds/tickets.ts";
import { type LedgerAddress, privateFolder } from "../../store/ledger-address.ts";
import { namesIn } from "../../system/disk.ts";
import { readIfPresent } from "../../system/files.ts";
import { identify, type ProcessIdentity } from "../../system/process/identity.ts";

function folderOf(address: LedgerAddress): string {
  return join(privateFolder(address), "claims");
}

/** Whether the ticket is this worker's. Each claimant appends a line, which is atomic, and the first line wins. */
export function takeTicket(address: LedgerAddress, ticket: string, pid: number): boolean {
  if (!holderOf(address, ticket)) {
    mkdirSync(folderOf(address), { recursive: true });
    appendFileSync(join(folderOf(address), ticket), `${pid} ${identify(pid).started ?? ""}\n`);
  }
  return holderOf(address, ticket)?.pid === pid;
}

export function holderOf(address: LedgerAddress, ticket: string): ProcessIdentity | null {
  const [, pid, started] = /^(\d+) (.*)\n/.exec(readIfPresent(join(folderOf(address), ticket)) ?? "") ?? [];
  return pid ? { pid: Number(pid), started: started || null } : null;
}

/** The workers that have claimed any of a run's tickets. Earlier runs' claims are deleted on the way. */
export function ticketHolders(address: LedgerAddress, runId: string): ProcessIdentity[] {
  return namesIn(folderOf(address)).flatMap((ticket) => {
    if (runIdOf(ticket) === runId) return holderOf(address, ticket) ?? [];
    rmSync(join(folderOf(address), ticket), { force: true });
    return [];
  });
}
