import { mkdtempSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { namesIn, statOf } from "../disk.ts";
import { poll } from "../poll.ts";
import { isAlive } from "../process/identity.ts";

// Each writer works in a folder of its own, named for its process. The folders double as the store's lock, which
// snapshots share and a prune holds alone, and which a dead process cannot keep. The lock of lock.ts cannot be shared,
// and goes stale in a short sleep, after which a prune could delete what a snapshot is writing.
type Job = "snapshot" | "prune";

const POLL_MS = 25;
/** No job takes this long, so an older folder's process id has been reused. */
const ABANDONED_MS = 10 * 60_000;

export async function withScratch<T>(store: string, job: Job, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await claim(join(store, "scratch"), job);
  try {
    return await work(folder);
  } finally {
    remove(folder);
  }
}

async function claim(parent: string, job: Job): Promise<string> {
  for (;;) {
    const folder = mkdtempSync(join(parent, `${job}-${process.pid}-`));
    const others = () => liveJobs(parent).filter((name) => name !== basename(folder));
    if (!others().some((name) => name.startsWith("prune"))) {
      if (job === "prune") await poll(() => others().length === 0, POLL_MS);
      return folder;
    }
    remove(folder);
    await sleep(POLL_MS * (1 + Math.random()));
  }
}

/** Clears away what dead processes left. */
function liveJobs(parent: string): string[] {
  return namesIn(parent).filter((name) => {
    const folder = join(parent, name);
    const stats = statOf(folder);
    const pid = Number(name.split("-")[1]);
    const isRecent = stats && (pid === process.pid || Date.now() - stats.mtimeMs < ABANDONED_MS);
    if (isRecent && isAlive({ pid, started: null })) return true;
    remove(folder);
    return false;
  });
}

function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
