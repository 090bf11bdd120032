import { mkdirSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import lockfile from "proper-lockfile";
import { codeOf, InputError } from "../errors.ts";
import { ifThere, namesIn } from "./disk.ts";
import { cannotWrite } from "./files.ts";
import { poll } from "./poll.ts";
import { identify, isAlive } from "./process/identity.ts";
import { hasOwnProcessIds } from "./sandbox.ts";

const STALE_MS = 20_000;
const PATIENCE_MS = 180_000;
const POLL_MS = 25;
const HOLDER = /^(.*)\.holder-(\d+)-(.*)$/;

/** One holder at a time for the path, in this process or any other. An `optional` lock is done without if it fails. */
export async function holding<Value>(path: string, work: () => Promise<Value>, optional = false): Promise<Value> {
  const { pid, started } = identify(process.pid);
  const mark = `${path}.holder-${pid}-${encodeURIComponent(started ?? "")}`;
  let unlock: (() => Promise<void>) | null = null;
  try {
    try {
      unlock = await poll(() => tryLock(path), POLL_MS, PATIENCE_MS);
      const held = `Another code-improver process has held ${path} for minutes.`;
      if (!unlock) throw new InputError(held, "Let it finish, or end it, and run again.");
      for (const earlier of holdersOf(path)) rmSync(earlier.mark, { force: true });
      if (!hasOwnProcessIds()) writeFileSync(mark, "");
    } catch (error) {
      if (!optional) throw error;
    }
    return await work();
  } finally {
    if (unlock) rmSync(mark, { force: true });
    await unlock?.().catch(() => {});
  }
}

async function tryLock(path: string): Promise<(() => Promise<void>) | null> {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // A lock lost to a long sleep is caught by the ledger's save, which compares revisions.
    return await lockfile.lock(path, { lockfilePath: path, realpath: false, stale: STALE_MS, onCompromised: () => {} });
  } catch (error) {
    if (codeOf(error) !== "ELOCKED") throw cannotWrite(path, error);
  }
  // Spares a wait for the lock to go stale. Only the one waiter that removes the holder's mark may remove the lock.
  const dead = holdersOf(path).find((holder) => !isAlive(holder));
  if (!dead || hasOwnProcessIds()) return null;
  ifThere(() => {
    unlinkSync(dead.mark);
    rmSync(path, { recursive: true, force: true });
  });
  return null;
}

function holdersOf(path: string) {
  return namesIn(dirname(path)).flatMap((name) => {
    const [, lock, pid, started = ""] = HOLDER.exec(name) ?? [];
    const holder = { pid: Number(pid), started: decodeURIComponent(started) || null, mark: join(dirname(path), name) };
    return lock === basename(path) ? [holder] : [];
  });
}
