import { join } from "node:path";
import { holding } from "../system/lock.ts";
import type { Repository } from "../system/snapshots/types.ts";
import { privateRoot } from "./ledger-address.ts";

/** One writer at a time for all of a working tree's ledgers. Nothing slow belongs under it. */
export function withLock<Value>(repository: Repository, work: () => Promise<Value>, optional = false): Promise<Value> {
  return holding(join(privateRoot(repository), "lock"), work, optional);
}

/** No other run starts meanwhile, but live runs go on, so the work may be slow. Never take it under `withLock`. */
export function withStartLock<Value>(
  repository: Repository,
  work: () => Promise<Value>,
  optional = false,
): Promise<Value> {
  return holding(join(privateRoot(repository), "lock-start"), work, optional);
}
