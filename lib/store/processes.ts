import { rmSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../system/disk.ts";
import { readIfPresent, writeAtomic } from "../system/files.ts";
import { identify, isAlive, type ProcessIdentity } from "../system/process/identity.ts";
import { killTree } from "../system/process/kill-tree.ts";
import { type LedgerAddress, privateFolder } from "./ledger-address.ts";

function folderOf(address: LedgerAddress): string {
  return join(privateFolder(address), "processes");
}

/** Notes a process started for the run, so that it can be ended even after its parent was killed. */
export function registerProcess(address: LedgerAddress, pid: number): void {
  writeAtomic(join(folderOf(address), String(pid)), identify(pid).started ?? "");
}

export function forgetProcess(address: LedgerAddress, pid: number): void {
  rmSync(join(folderOf(address), String(pid)), { force: true });
}

export function liveProcesses(address: LedgerAddress): ProcessIdentity[] {
  const folder = folderOf(address);
  return namesIn(folder)
    .filter((name) => /^[1-9]\d*$/.test(name))
    .map((name) => ({ pid: Number(name), started: readIfPresent(join(folder, name)) || null }))
    .filter(isAlive);
}

/** Ends every process started for the run, this one aside. Returns the pids of any that would not go. */
export async function endProcesses(address: LedgerAddress): Promise<number[]> {
  const others = liveProcesses(address).filter(({ pid }) => pid !== process.pid);
  const survivors = (await Promise.all(others.map(({ pid }) => killTree(pid)))).flat();
  if (survivors.length === 0) rmSync(folderOf(address), { recursive: true, force: true });
  return survivors;
}
