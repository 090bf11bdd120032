import { fstatSync } from "node:fs";
import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const STDERR = 2;

/** Has a signal to stop call `react` with its exit code, instead of ending the process. Returns the way to undo that. */
export function onInterruption(react: (exitCode: number) => void): () => void {
  const listener = (signal: NodeJS.Signals) => {
    if (signal !== "SIGHUP" || !needsNoTerminal()) react(128 + constants.signals[signal]);
  };
  for (const signal of SIGNALS) process.on(signal, listener);
  return () => {
    for (const signal of SIGNALS) process.off(signal, listener);
  };
}

/** Whether the streams are as `nohup` leaves them. Node forgets that it was told to ignore a hang-up. */
function needsNoTerminal(): boolean {
  return fstatSync(STDERR).isFile() && !process.stdin.isTTY && !process.stdout.isTTY;
}
