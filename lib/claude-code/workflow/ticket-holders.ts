import { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { runIdOf } from "../../engine/rounds/tickets.ts";
import { type Place, privateFolder } from "../../store/ledger-address.ts";
import { readIfPresent } from "../../system/files.ts";
import { identify, type ProcessIdentity } from "../../system/process/identity.ts";

function folderOf(place: Place): string {
  return join(privateFolder(place), "claims");
}

/** Whether the ticket is this worker's. Each claimant appends a line, which is atomic, and the first line wins. */
export function claim(place: Place, ticket: string, pid: number): boolean {
  if (!claimant(place, ticket)) {
    mkdirSync(folderOf(place), { recursive: true });
    appendFileSync(join(folderOf(place), ticket), `${pid} ${identify(pid).started ?? ""}\n`);
  }
  return claimant(place, ticket)?.pid === pid;
}

export function claimant(place: Place, ticket: string): ProcessIdentity | null {
  const [, pid, started] = /^(\d+) (.*)\n/.exec(readIfPresent(join(folderOf(place), ticket)) ?? "") ?? [];
  return pid ? { pid: Number(pid), started: started || null } : null;
}

/** The workers that have claimed any of a run's tickets. Earlier runs' claims are deleted on the way. */
export function claimants(place: Place, runId: string): ProcessIdentity[] {
  const tickets = existsSync(folderOf(place)) ? readdirSync(folderOf(place)) : [];
  return tickets.flatMap((ticket) => {
    if (runIdOf(ticket) === runId) return claimant(place, ticket) ?? [];
    rmSync(join(folderOf(place), ticket), { force: true });
    return [];
  });
}
