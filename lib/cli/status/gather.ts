import { join } from "node:path";
import type { Ledger } from "../../engine/state/ledger.ts";
import { messageOf } from "../../errors.ts";
import { homeRepository, requireLedgers } from "../../store/locate.ts";
import { textOf } from "../../system/disk.ts";
import { type Pending, type RunStatus, stateOf, statusOf } from "./run-status.ts";
import { survey } from "./survey.ts";

type Other = Pick<RunStatus, "state" | "run_id" | "mode" | "target" | "phase">;

export type Status = (RunStatus | { state: "none"; now: string }) & {
  others: Other[];
  problems: string[];
  notes: string[];
};

/** Where the run under way stands, or else the latest. It writes nothing, takes no lock and never throws. */
export async function gatherStatus(cwd: () => string, target?: string): Promise<Status> {
  const around = { others: [], problems: [], notes: [] };
  try {
    const repository = await homeRepository(cwd());
    if (!repository) return { state: "none", now: `No run: ${cwd()} is not in a git repository.`, ...around };
    const { stored, problems, notes } = survey(repository);
    const wanted = target === undefined || stored.length === 0 ? stored : requireLedgers(repository, target);
    const ledgers = wanted.map(({ ledger }) => ledger);
    const shown = shownAmong(ledgers);
    const isEdited = shown && !shown.result && mayHaveEdits(shown);
    // The YAML parser is slow to load, so it is loaded only for a file that someone has edited.
    const pending = isEdited ? (await import("../../store/state-file.ts")).readControls(shown) : {};
    return statusAmong(ledgers, shown, { problems, notes }, pending);
  } catch (error) {
    return { state: "none", now: "No run can be shown.", ...around, problems: [messageOf(error)] };
  }
}

export function shownAmong(ledgers: readonly Ledger[]): Ledger | undefined {
  return ledgers.find((ledger) => stateOf(ledger) === "running") ?? ledgers[0];
}

export function statusAmong(
  ledgers: readonly Ledger[],
  shown: Ledger | undefined,
  { problems, notes }: Pick<Status, "problems" | "notes">,
  pending: Pending = {},
): Status {
  if (!shown) {
    const now = problems.length > 0 ? "No run can be read." : "No run yet. Start one with `code-improver run`.";
    return { state: "none", now, others: [], problems, notes };
  }
  const others = ledgers.filter((ledger) => ledger !== shown).map(briefly);
  return { ...statusOf(shown, Date.now(), pending), others, problems, notes };
}

function briefly(ledger: Ledger): Other {
  const { state, run_id, mode, target, phase } = statusOf(ledger, Date.now());
  return { state, run_id, mode, target, phase };
}

export function mayHaveEdits({ run }: Ledger): boolean {
  const text = textOf(join(run.out_dir, "state.yaml"));
  const written = [`\nmax_rounds: ${run.settings.max_rounds}\n`, `\ndecision_signal: ${run.signal}\n`];
  return text !== "" && !written.every((line) => text.includes(line));
}
