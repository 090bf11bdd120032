import { setTimeout as sleep } from "node:timers/promises";
import type { Ledger } from "../../engine/state/ledger.ts";
import type { Run } from "../../engine/state/run.ts";
import { isAgentWork, type Task } from "../../engine/state/task.ts";
import { explained } from "../../errors.ts";
import { assertStillApproved } from "../../request/trust/still-approved.ts";
import { commandsIn } from "../../request/trust/trust.ts";
import { drive } from "../../run/drive.ts";
import { stopRun } from "../../run/step.ts";
import type { LedgerAddress } from "../../store/ledger-address.ts";
import { isWorkflowStopped, ownerState } from "../../store/owner.ts";
import { forgetProcess } from "../../store/processes.ts";
import { isForHost } from "./host-tasks.ts";
import { commandsAtStart } from "./membership.ts";
import { takeTicket } from "./ticket-holders.ts";

const OWNER_POLL_MS = 500;
const GRACE_MS = 3000;

/** A worker's life: it does the tasks that the host cannot, for as long as there are any and the host lives. */
export async function work(address: LedgerAddress, ledger: Ledger, workflowFolder?: string): Promise<void> {
  const { id, owner } = ledger.run;
  const [orphaned, terminated] = [new AbortController(), new AbortController()];
  const isOrphan = () => ownerState(owner) === "dead";
  const watch = setInterval(() => isOrphan() && orphaned.abort(), OWNER_POLL_MS);
  process.on("SIGTERM", () => terminated.abort());
  try {
    const takes = (task: Task) => !isForHost(task) && takeTicket(address, task.ticket, process.pid);
    const trusted = commandsAtStart(workflowFolder, id);
    const vet = ({ run }: Ledger, task: Task) =>
      assertStillApproved(run, commandsFor(run, task), run.settings.plugin_dirs, trusted);
    await drive(address, ledger, { takes, vet, signal: AbortSignal.any([orphaned.signal, terminated.signal]) });
    // A session that ended in good order is cancelling its run just now, and ends this process as it does.
    if (isOrphan() && (await sleep(GRACE_MS, true, { signal: terminated.signal }).catch(() => false)))
      await (isWorkflowStopped(owner)
        ? stopRun(address, id, "cancelled", "Its workflow was stopped or paused. Run again to carry on.")
        : stopRun(address, id, "abandoned", "Abandoned: Claude Code is gone. Run again to carry on."));
  } catch (error) {
    await stopRun(address, id, "task-failed", `The worker could not take the step: ${explained(error)}`);
  } finally {
    clearInterval(watch);
    forgetProcess(address, process.pid);
  }
}

/** The shell lines that the ledger could have this task run. */
function commandsFor({ settings: { checks, branch } }: Run, { work: due }: Task): string[] {
  const own = commandsIn({
    check: checks.commands,
    pin_command: checks.pin_command ?? undefined,
    setup: branch?.setup ?? undefined,
    open_pr: branch?.open_pr,
  });
  return isAgentWork(due) && due.agent.command ? [...own, due.agent.command.trim()] : own;
}
