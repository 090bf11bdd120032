import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { poll } from "../poll.ts";
import { identify, isAlive, type ProcessIdentity, procStat } from "./identity.ts";

const GRACE_MS = 3000;
const POLL_MS = 20;

/** Ends a process, its group and its descendants, politely first. Returns the pids that outlived it all. */
export async function killTree(pid: number): Promise<number[]> {
  if (process.platform === "win32") {
    if (isAlive(identify(pid))) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
    return isAlive(identify(pid)) ? [pid] : [];
  }
  if (!send(pid, 0) && !send(-pid, 0)) return [];

  let members: ProcessIdentity[] = [];
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    // Listed before the signal: a client's commands have groups of their own and are lost once their parent is gone.
    members = familyOf([pid, ...members.map((member) => member.pid)], pid).map(identify);
    send(-pid, signal);
    for (const member of members) send(member.pid, signal);
    if (await poll(() => !members.some(isAlive), POLL_MS, GRACE_MS)) return [];
    members = members.filter(isAlive);
  }
  return members.map((member) => member.pid);
}

function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

function familyOf(roots: number[], group: number): number[] {
  const table = processTable();
  const family = new Set([...roots, ...table.filter((row) => row.group === group).map((row) => row.pid)]);
  for (const parent of family) for (const row of table) if (row.parent === parent) family.add(row.pid);
  family.delete(process.pid);
  return [...family];
}

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
}

export function processTable(): ProcessRow[] {
  const rows =
    process.platform === "linux"
      ? readdirSync("/proc")
          .filter((name) => /^\d+$/.test(name))
          .map((name) => [name, ...(procStat(name)?.slice(1, 3) ?? [])])
      : (spawnSync("ps", ["-A", "-o", "pid=,ppid=,pgid="], { encoding: "utf8" }).stdout ?? "")
          .split("\n")
          .map((line) => line.trim().split(/\s+/));
  return rows
    .filter((row) => row.length === 3)
    .map(([pid, parent, group]) => ({ pid: Number(pid), parent: Number(parent), group: Number(group) }));
}
