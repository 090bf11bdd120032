import type { Ledger } from "../engine/state/ledger.ts";
import { refusal } from "../engine/state/refusal.ts";
import type { Result } from "../engine/state/result.ts";
import { withAgentsConfirmed } from "../request/confirm-agents.ts";
import type { RunPlan } from "../request/run-plan.ts";
import { drive } from "../run/drive.ts";
import { giveUp } from "../run/give-up.ts";
import { resumeFrom } from "../run/resume/resume.ts";
import { startRun } from "../run/start.ts";
import { stopRun } from "../run/step.ts";
import { ownerFor } from "../store/owner.ts";
import { onInterruption } from "../system/process/interruption.ts";
import { mustHoldProgress } from "./log-file.ts";
import { Progress } from "./progress.ts";
import { showResult } from "./summary.ts";

export interface Finished {
  result: Result;
  /** Null if the run never started, or its ledger is no longer its own. */
  ledger: Ledger | null;
  /** The exit code, if a signal ended the run. */
  signalCode: number | null;
}

/** Runs a plan in this process, with progress on stderr. Ctrl-C ends it as `cancel` would. */
export async function runToEnd(plan: RunPlan, token: string | null = null): Promise<Finished> {
  const interruption = new AbortController();
  let signalCode: number | null = null;
  const stopListening = onInterruption((exitCode) => {
    signalCode ??= exitCode;
    interruption.abort();
  });
  const progress = new Progress();
  try {
    const confirmed = await withAgentsConfirmed(plan);
    const { settings, repository } = confirmed;
    if (!settings.branch && (await mustHoldProgress(repository.root, () => progress.showSettings(settings))))
      progress.hold();
    const started = await startRun(confirmed, {
      driver: "cli",
      owner: ownerFor(process.pid),
      token,
    });
    if ("refused" in started) return { result: started.refused, ledger: null, signalCode };
    const { address, ledger: first } = started;
    let last = first;
    const driven = await drive(address, first, {
      signal: interruption.signal,
      onChange: (ledger) => {
        last = ledger;
        progress.show(ledger);
      },
    }).catch((error: unknown) => giveUp(address, last, error));
    const ledger =
      driven && !driven.result
        ? await stopRun(address, first.run.id, "cancelled", "Interrupted. Run again to carry on.")
        : driven;
    const result =
      ledger?.result ?? refusal("cancelled", `Run ${first.run.id} was superseded or rolled back by another process.`);
    return { result, ledger, signalCode };
  } finally {
    progress.close();
    stopListening();
  }
}

/** Runs a plan and prints its result. Gives the exit code. */
export async function runAndShow(
  plan: RunPlan,
  flags: { json?: boolean; token?: string; resumeFrom?: string },
): Promise<number> {
  const { json, token, resumeFrom: artifact } = flags;
  const { result, signalCode } = await runToEnd(
    artifact === undefined ? plan : await resumeFrom(plan, artifact),
    token,
  );
  const code = showResult(result, { json, mode: plan.settings.mode });
  return signalCode ?? code;
}
