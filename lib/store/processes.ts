import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent, writeAtomic } from "../system/files.ts";
import { identify, isAlive, type ProcessIdentity } from "../system/process/identity.ts";
import { killTree } from "../system/process/kill-tree.ts";
import { type Place, privateFolder } from "./ledger-address.ts";

function folderOf(place: Place): string {
  return join(privateFolder(place), "processes");
}

/** Notes a process started for the run, so that it can be ended even after its parent was killed. */
export function registerProcess(place: Place, pid: number): void {
  writeAtomic(join(folderOf(place), String(pid)), identify(pid).started ?? "");
}

export function forgetProcess(place: Place, pid: number): void {
  rmSync(join(folderOf(place), String(pid)), { force: true });
}

export function liveProcesses(place: Place): ProcessIdentity[] {
  const folder = folderOf(place);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^[1-9]\d*$/.test(name)) : [];
  return names
    .map((name) => ({ pid: Number(name), started: readIfPresent(join(folder, name)) || null }))
    .filter(isAlive);
}

/** Ends every process started for the run, this one aside. Returns the pids of any that would not go. */
export async function endProcesses(place: Place): Promise<number[]> {
  const others = liveProcesses(place).filter(({ pid }) => pid !== process.pid);
  const survivors = (await Promise.all(others.map(({ pid }) => killTree(pid)))).flat();
  if (survivors.length === 0) rmSync(folderOf(place), { recursive: true, force: true });
  return survivors;
}
