import { hostname } from "node:os";
import type { Owner, Run } from "../engine/state/run.ts";
import { readIfPresent } from "../system/files.ts";
import { identify, isAlive } from "../system/process/identity.ts";
import { hasOwnProcessIds } from "../system/sandbox.ts";
import { isMapping, tryJson } from "../text.ts";
import { digest } from "./ledger-address.ts";

const DEFAULT_STALE_MINUTES = 15;

/** A sandbox with process ids of its own counts as another machine, though it is told the id of its host. */
function machineOf(pid: number | null): string {
  return digest(hostname() + (hasOwnProcessIds() && !isUnseenHost(pid) ? " sandbox" : "")).slice(0, 12);
}

function isUnseenHost(pid: number | null): boolean {
  return hasOwnProcessIds() && String(pid) === process.env.CLAUDE_PID;
}

/** `pid` is null for a host whose process cannot be found. */
export function ownerFor(pid: number | null, session: string | null = null): Owner {
  return { ...(pid === null ? { pid: 0, started: null } : identify(pid)), machine: machineOf(pid), session };
}

export function ownerState(owner: Owner): "alive" | "dead" | "unknown" {
  if (owner.pid <= 0 || owner.machine !== machineOf(owner.pid)) return "unknown";
  if (hasOwnProcessIds() && !isUnseenHost(owner.pid)) return "unknown";
  return (isUnseenHost(owner.pid) || isAlive(owner)) && !isWorkflowStopped(owner) ? "alive" : "dead";
}

/** The session lives on, but the user stopped or paused the workflow that drove the run. */
export function isWorkflowStopped({ workflow_ending }: Owner): boolean {
  const ending = workflow_ending && tryJson(readIfPresent(workflow_ending) ?? "");
  return isMapping(ending) && ending.status === "killed";
}

/** Whether two runs were started from one Claude Code window, which clearing the conversation does not change. */
export function isSameWindow(one: Owner, other: Owner): boolean {
  if (one.session === null || other.session === null) return false;
  return (
    one.session === other.session ||
    (one.pid > 0 && one.pid === other.pid && [null, other.started].includes(one.started))
  );
}

/** Silent for long, and with no owner to be found alive. A live run is never stale, however slow. */
export function isStale(run: Run, now = Date.now()): boolean {
  const given = Number(process.env.CODE_IMPROVER_STALE_MINUTES?.trim() || Number.NaN);
  const minutes = given >= 0 ? given : DEFAULT_STALE_MINUTES;
  return ownerState(run.owner) !== "alive" && now - Date.parse(run.updated_at) >= minutes * 60_000;
}
