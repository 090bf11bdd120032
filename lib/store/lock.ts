import { mkdirSync, readdirSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { codeOf, InputError } from "../errors.ts";
import { cannotWrite } from "../system/files.ts";
import { identify, isAlive } from "../system/process/identity.ts";
import type { Repository } from "../system/snapshots/types.ts";
import { privateRoot } from "./ledger-address.ts";

const STALE_MS = 20_000;
const PATIENCE_MS = 180_000;
const POLL_MS = 25;
const HOLDER = /^holder-(\d+)-(.*)$/;

/** One writer at a time for all of a working tree's ledgers. Nothing slow belongs under it. */
export async function withLock<Value>(repository: Repository, work: () => Promise<Value>): Promise<Value> {
  const folder = privateRoot(repository);
  const release = await acquire(folder);
  const { pid, started } = identify(process.pid);
  const holder = join(folder, `holder-${pid}-${encodeURIComponent(started ?? "")}`);
  try {
    for (const name of readdirSync(folder)) if (HOLDER.test(name)) rmSync(join(folder, name), { force: true });
    writeFileSync(holder, "");
    return await work();
  } finally {
    rmSync(holder, { force: true });
    await release().catch(() => {});
  }
}

async function acquire(folder: string): Promise<() => Promise<void>> {
  const lockfilePath = join(folder, "lock");
  for (let waited = 0; waited < PATIENCE_MS; waited += POLL_MS) {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      // A lock lost to a long sleep is caught by the save, which compares revisions.
      return await lockfile.lock(folder, { lockfilePath, stale: STALE_MS, onCompromised: () => {} });
    } catch (error) {
      if (codeOf(error) !== "ELOCKED") throw cannotWrite(lockfilePath, error);
    }
    breakIfHolderDied(folder, lockfilePath);
    await sleep(POLL_MS);
  }
  throw new InputError(
    `Another code-improver process has held ${lockfilePath} for minutes.`,
    "Let it finish, or end it, and run again.",
  );
}

/** Spares a wait for the lock to go stale. Only the one waiter that removes the holder's mark may remove the lock. */
function breakIfHolderDied(folder: string, lockfilePath: string): void {
  try {
    for (const name of readdirSync(folder)) {
      const [, pid, started] = HOLDER.exec(name) ?? [];
      if (!pid || isAlive({ pid: Number(pid), started: started ? decodeURIComponent(started) : null })) continue;
      unlinkSync(join(folder, name));
      rmSync(lockfilePath, { recursive: true, force: true });
    }
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
}
