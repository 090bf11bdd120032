import { setTimeout as sleep } from "node:timers/promises";
import type { Ledger } from "../../engine/state/ledger.ts";
import { refusal } from "../../engine/state/refusal.ts";
import type { Result } from "../../engine/state/result.ts";
import type { Task } from "../../engine/state/task.ts";
import { roundLine } from "../../engine/wording.ts";
import { messageOf } from "../../errors.ts";
import { reloadIfChanged } from "../../run/drive.ts";
import { notified } from "../../run/notify.ts";
import { stopRun } from "../../run/step.ts";
import type { LedgerAddress } from "../../store/ledger-address.ts";
import { clip, oneLine, printable } from "../../text.ts";
import { findRun, type HookEvent } from "./event.ts";
import { hostTask, isForHost } from "./host-tasks.ts";
import type { Answer } from "./protocol.ts";
import { shortened } from "./shorten.ts";
import { superviseWorkers } from "./workers.ts";
import { workflowFolder } from "./workflow-folder.ts";

/** Inside the hour that hooks.json allows, with room for the step itself. */
const DEFAULT_WAIT_SECONDS = 3000;
const POLL_MS = 50;

export function withoutRun(result: Result): Answer {
  return { run: null, progress: [], tasks: [], result: shortened(result) };
}

export function superseded(): Answer {
  return withoutRun(refusal("cancelled", "This run was superseded by a newer one, or rolled back."));
}

/** Keeps the work outside the host going until the script has something to do, or until the hook's time is up. */
export async function nextAnswer(event: HookEvent, address: LedgerAddress, first: Ledger | null): Promise<Answer> {
  const given = Number(process.env.CODE_IMPROVER_HOOK_WAIT_SECONDS);
  const deadline = Date.now() + 1000 * (given > 0 ? Math.min(given, DEFAULT_WAIT_SECONDS) : DEFAULT_WAIT_SECONDS);
  const folder = workflowFolder(event.transcript_path, event.agent_id);
  for (let ledger = first; ledger; ledger = reloadIfChanged(address, ledger)) {
    const isLast = ledger.result !== null || dueInHost(ledger).length > 0 || Date.now() >= deadline;
    await superviseWorkers(address, ledger, isLast, folder);
    if (isLast) return answerFor(address, await notified(address, ledger));
    await sleep(POLL_MS);
  }
  return superseded();
}

/** A task that waits out a rate limit is held back here, where a cancellation can still be seen. */
function dueInHost({ run }: Ledger) {
  const isDue = ({ issued_at, delay_ms }: Task) => delay_ms === 0 || Date.now() >= Date.parse(issued_at) + delay_ms;
  return run.pending.filter(isForHost).filter(isDue);
}

async function answerFor(address: LedgerAddress, ledger: Ledger): Promise<Answer> {
  const { run, revision, result } = ledger;
  const rounds = ledger.rounds.filter((round) => round.run === run.id).map(roundLine);
  const patienceMs = run.settings.rate_limit_wait_minutes * 60_000 - run.waited_ms;
  return {
    run: { id: run.id, secret: run.secret ?? "", revision, patienceMs },
    progress: [...run.notes.map((note) => printable(clip(oneLine(note), 400))), ...rounds],
    tasks: await Promise.all(dueInHost(ledger).map((task) => hostTask(address, ledger, task))),
    result: result && shortened(result),
  };
}

/** The hook itself failed. The ledger says so if it can still be written, and the script is told in any case. */
export async function afterError(event: HookEvent, runId: string, error: unknown): Promise<Answer> {
  const message = `The hook could not take the step: ${messageOf(error)}`;
  const stopped = await findRun(event, runId)
    .then((found) => found && stopRun(found.address, runId, "task-failed", message))
    .catch(() => null);
  return withoutRun(stopped?.result?.halted ? stopped.result : refusal("task-failed", message));
}
