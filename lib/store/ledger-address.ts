import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { digestOf as digest } from "../system/disk.ts";
import type { Repository } from "../system/snapshots/types.ts";

export { STATE_FOLDER, WORKTREES_FOLDER } from "../system/state-folder.ts";
export { digest };

/** Where one ledger is kept. The key comes from its run folder, and every run id and ticket holds it. */
export interface LedgerAddress {
  repository: Repository;
  key: string;
}

/** `folder` is from the repository's root. Letter case is folded because some file systems fold it. */
export function addressFor(repository: Repository, folder: string): LedgerAddress {
  return { repository, key: digest(folder.toLowerCase()).slice(0, 8) };
}

const RUN_ID = /^ci-([0-9a-f]{8})-[0-9a-f]{8}(\.\d+)?$/;

/** The address that a run id or a ticket belongs to; null if it is not one of ours. */
export function addressOfTicket(repository: Repository, ticket: string): LedgerAddress | null {
  const key = RUN_ID.exec(ticket)?.[1];
  return key ? { repository, key } : null;
}

/** Inside the git directory, where agents may not write. */
export function privateRoot(repository: Repository): string {
  return join(repository.gitDir, "code-improver");
}

export function snapshotStore(repository: Repository): string {
  return join(privateRoot(repository), "snapshots");
}

export function privateFolder({ repository, key }: LedgerAddress): string {
  return join(privateRoot(repository), "runs", key);
}

export function privateLedgerFile(address: LedgerAddress): string {
  return join(privateFolder(address), "ledger.json");
}

export function addressesIn(repository: Repository): LedgerAddress[] {
  const runs = join(privateRoot(repository), "runs");
  const keys = existsSync(runs) ? readdirSync(runs) : [];
  return keys.map((key) => ({ repository, key })).filter((address) => existsSync(privateLedgerFile(address)));
}
