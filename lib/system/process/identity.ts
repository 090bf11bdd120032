import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { codeOf } from "../../errors.ts";

/** A pid with its start time, which tells the process from a later one that was given the same pid. */
export interface ProcessIdentity {
  pid: number;
  /** Null where the system does not say. */
  started: string | null;
}

export function identify(pid: number): ProcessIdentity {
  return { pid, started: startTime(pid) };
}

export function isAlive({ pid, started }: ProcessIdentity): boolean {
  if (!exists(pid)) return false;
  if (started === null) return true;
  const now = startTime(pid);
  return now === null || now === started;
}

/** The fields of Linux's /proc/<pid>/stat that follow the name, from the state on. */
export function procStat(pid: number | string): string[] | null {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  } catch {
    return null;
  }
}

function exists(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
  return procStat(pid)?.[0] !== "Z";
}

function startTime(pid: number): string | null {
  if (process.platform === "linux") return procStat(pid)?.[19] ?? null;
  if (process.platform === "win32") return null;
  try {
    const env = { PATH: process.env.PATH, LC_ALL: "C", TZ: "UTC" };
    return execFileSync("ps", ["-o", "lstart=", "-p", String(pid)], { encoding: "utf8", env }).trim() || null;
  } catch {
    return null;
  }
}
