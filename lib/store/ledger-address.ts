import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "../system/snapshots/types.ts";

export { STATE_FOLDER, WORKTREES_FOLDER } from "../system/state-folder.ts";

/** Where one ledger is kept. The key comes from its run folder, and every run id and ticket holds it. */
export interface Place {
  repository: Repository;
  key: string;
}

export function digest(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}

/** `folder` is from the repository's root. Letter case is folded because some file systems fold it. */
export function placeFor(repository: Repository, folder: string): Place {
  return { repository, key: digest(folder.toLowerCase()).slice(0, 8) };
}

const RUN_ID = /^ci-([0-9a-f]{8})-[0-9a-f]{8}(\.\d+)?$/;

/** The place that a run id or a ticket belongs to; null if it is not one of ours. */
export function placeOfTicket(repository: Repository, ticket: string): Place | null {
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

export function privateFolder({ repository, key }: Place): string {
  return join(privateRoot(repository), "runs", key);
}

export function privateLedgerFile(place: Place): string {
  return join(privateFolder(place), "ledger.json");
}

export function placesIn(repository: Repository): Place[] {
  const runs = join(privateRoot(repository), "runs");
  const keys = existsSync(runs) ? readdirSync(runs) : [];
  return keys.map((key) => ({ repository, key })).filter((place) => existsSync(privateLedgerFile(place)));
}
