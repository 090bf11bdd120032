import { setTimeout as sleep } from "node:timers/promises";
import type { Status } from "./gather.ts";

const POLL_MS = 500;

/**
 * Shows the status until no run is under way, or until Ctrl-C. With `everyTick` the clocks move too; without it, only
 * a change in the run is shown.
 */
export async function watchStatus(gather: () => Promise<Status>, show: (status: Status) => void, everyTick: boolean) {
  const leaving = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => leaving.abort());
  process.stdout.once("error", () => leaving.abort());
  let shown = "";
  while (!leaving.signal.aborted) {
    const status = await gather();
    const essence = JSON.stringify({ ...status, elapsed_seconds: 0, now: status.now.replace(/\d+[hms]\b ?/g, "") });
    if (everyTick || essence !== shown) show(status);
    shown = essence;
    if (status.state !== "running") return;
    await sleep(POLL_MS, null, { signal: leaving.signal }).catch(() => {});
  }
}
