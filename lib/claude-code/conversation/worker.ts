import { join } from "node:path";
import type { Ledger } from "../../engine/state/ledger.ts";
import { currentRound } from "../../engine/state/phase.ts";
import { isAgentWork, type Task } from "../../engine/state/task.ts";
import { InputError } from "../../errors.ts";
import { assertStillApproved } from "../../request/trust/still-approved.ts";
import { drive, reloadIfChanged } from "../../run/drive.ts";
import { type LedgerAddress, privateFolder } from "../../store/ledger-address.ts";
import { withLock } from "../../store/lock.ts";
import { endProcesses, forgetProcess, liveProcesses, registerProcess } from "../../store/processes.ts";
import { textOf } from "../../system/disk.ts";
import { writeAtomic } from "../../system/files.ts";
import { writeInside } from "../../system/inside.ts";
import { poll } from "../../system/poll.ts";
import { startDetached } from "../../system/process/detached.ts";
import { wrapUp } from "./ending.ts";
import type { Conversation } from "./marker.ts";
import { isAuthors, runnerFile } from "./runner-files.ts";

const HOOK_POLL_MS = 100;
/** Inside the hour that hooks.json allows. */
const HOOK_WAIT_MS = 3_000_000;

export function awaitsReviewers(ledger: Ledger, round = currentRound(ledger)): boolean {
  return currentRound(ledger) === round && ledger.run.pending.some((task) => !isAuthors(task));
}

function workerFile(address: LedgerAddress): string {
  return join(privateFolder(address), "round-worker");
}

export function hasWorker(address: LedgerAddress): boolean {
  const pid = Number(textOf(workerFile(address)));
  return liveProcesses(address).some((process) => process.pid === pid);
}

/** A review outlasts the host's limit on a shell call, so it runs in a process of its own, and only ever in one. */
export function ensureWorker({ address, ledger }: Conversation, flags: string[] = []): Promise<void> {
  const round = currentRound(ledger);
  return withLock(address.repository, async () => {
    const latest = reloadIfChanged(address, ledger);
    if (hasWorker(address) || !latest || !awaitsReviewers(latest, round)) return;
    // A worker that was killed has left its reviewers running.
    await endProcesses(address);
    const [root, log] = [address.repository.root, runnerFile(ledger, "log")];
    writeInside(root, log, "");
    const pid = startDetached("cli.js", ["converse", "work", ledger.run.id, String(round), ...flags], root, log);
    // The caller sees that there is no worker, and says so.
    if (pid === undefined) return;
    registerProcess(address, pid);
    writeAtomic(workerFile(address), String(pid));
  });
}

/** For the Stop hook, in place of a sandboxed shell: has the round's reviews done, and gives the run as it then stands. */
export async function reviewFromHook(conversation: Conversation): Promise<Ledger | null> {
  const { address, ledger } = conversation;
  if (!awaitsReviewers(ledger)) return ledger;
  await ensureWorker(conversation, ["--recheck"]);
  await poll(() => !hasWorker(address), HOOK_POLL_MS, HOOK_WAIT_MS);
  return reloadIfChanged(address, ledger);
}

/** The worker's job: one round's reviews, with their retries and specialists. */
export async function workRound(
  { address, ledger }: Conversation,
  round: number,
  show: (ledger: Ledger) => void,
  { recheck = false } = {},
): Promise<void> {
  let latest = ledger;
  try {
    const last = await drive(address, ledger, {
      takes: (task) => currentRound(latest) === round && !isAuthors(task),
      vet: recheck ? assertMayRunOutside : undefined,
      onChange: (next) => {
        latest = next;
        show(next);
      },
    });
    if (last?.result) await wrapUp(address, last, { summarizing: true });
  } finally {
    forgetProcess(address, process.pid);
  }
}

async function assertMayRunOutside({ run }: Ledger, { work }: Task): Promise<void> {
  if (!isAgentWork(work) || (work.kind !== "review" && work.kind !== "specialist"))
    throw new InputError(`A conversation has no ${work.kind} step.`, "Start the run anew.");
  await assertStillApproved(run, [work.agent.command ?? []].flat(), run.settings.plugin_dirs);
}
