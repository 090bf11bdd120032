import { basename, join } from "node:path";
import { checkLines } from "../../agents/prompts/own-checks.ts";
import { refusal } from "../../engine/state/refusal.ts";
import { explained, InputError } from "../../errors.ts";
import { type Started, startRun } from "../../run/start.ts";
import { digest } from "../../store/ledger-address.ts";
import { ownerFor } from "../../store/owner.ts";
import { holding } from "../../system/lock.ts";
import { approvedTerms, NOT_APPROVED } from "./approval/ask.ts";
import { receiptOfWorkflow, UNCONFIRMED } from "./approval/proof.ts";
import { launchKey, planFromArguments, tokenIn } from "./arguments.ts";
import { findRun, type HookEvent } from "./event.ts";
import { HookRecords } from "./hook-records.ts";
import { enrol } from "./membership.ts";
import { endingFile, workflowFolder } from "./workflow-folder.ts";

/** Starts the run that the arguments ask for. A relay that says it twice, even at once, gets the same run. */
export async function begin(event: HookEvent, args: unknown): Promise<Started> {
  const records = await HookRecords.near(event.cwd);
  const startOnce = async () => {
    const begun = records.read("begun", launchKey(event.session_id, args));
    return (begun?.agent === event.agent_id && (await findRun(event, begun.run))) || start(event, args, records);
  };
  const lock = join(records.folder, `${digest(event.agent_id).slice(0, 24)}.lock`);
  // A run that cannot have its lock fails on its own, with the remedy.
  return records.make() ? holding(lock, startOnce, true) : startOnce();
}

async function start(event: HookEvent, args: unknown, records: HookRecords): Promise<Started> {
  const token = tokenIn(args);
  const started = await startOrRefuse(event, args, token);
  if ("refused" in started) {
    if (token !== null) records.write("token", token, { at: new Date().toISOString(), refused: started.refused });
    return started;
  }
  const { id: run, started_at: at } = started.ledger.run;
  // The repository may only just have been made.
  const kept = HookRecords.of(started.address.repository);
  kept.write("begun", launchKey(event.session_id, args), { agent: event.agent_id, run });
  if (token !== null) kept.write("token", token, { at, refused: null, run });
  return started;
}

async function startOrRefuse(event: HookEvent, args: unknown, token: string | null): Promise<Started> {
  const notes: string[] = [];
  try {
    const folder = workflowFolder(event.transcript_path, event.agent_id);
    const receipt = folder && (await receiptOfWorkflow(event, basename(folder)));
    if (receipt === UNCONFIRMED) notes.push(NOT_APPROVED);
    const terms = receipt && receipt !== UNCONFIRMED ? await approvedTerms(receipt, args, event.cwd) : null;
    const plan = await planFromArguments(args, event.cwd, { approved: terms?.commands });
    const host = ownerFor(Number(process.env.CLAUDE_PID) || null, event.session_id);
    const owner = { ...host, ...(folder && { workflow_ending: endingFile(folder) }) };
    const started = await startRun({ ...plan, notes: [...plan.notes, ...notes] }, { driver: "workflow", owner, token });
    if ("refused" in started || !folder) return started;

    const { run } = started.ledger;
    enrol(folder, run, terms, plan.commands ?? []);
    const lines = terms && checkLines(run.work_root, terms.checkDir, terms.checks, event.cwd);
    if (lines) HookRecords.of(plan.repository).write("checks", run.id, lines);
    return started;
  } catch (error) {
    const refused = refusal(error instanceof InputError ? "bad-input" : "task-failed", explained(error));
    return { refused: { ...refused, notes: [...notes, ...refused.notes] } };
  }
}
