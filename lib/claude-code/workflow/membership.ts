import { basename, join } from "node:path";
import * as z from "zod";
import type { Run } from "../../engine/state/run.ts";
import { readIfPresent, writeAtomic } from "../../system/files.ts";
import { tryJson } from "../../text.ts";
import { receiptOfWorkflow } from "./approval/proof.ts";
import { receiptOf, type Terms, termsSchema } from "./approval/terms.ts";
import { findRun, type HookEvent } from "./event.ts";
import { isForHost, sealed, type TaskForHost } from "./host-tasks.ts";
import { ownPrompt } from "./transcript.ts";
import { RUN_NOTE, workflowFolder } from "./workflow-folder.ts";

const noteSchema = z.object({ run: z.string(), terms: termsSchema.nullable(), commands: z.array(z.string()) });

/** An agent of a workflow that began a run. */
export interface Member {
  /** Null once it has ended. */
  run: Run | null;
  /** What the agent was asked to do, while that is still wanted. */
  task: TaskForHost | undefined;
  /** What the user approved, if they did. */
  terms: Terms | null;
}

export function enrol(folder: string, run: Run, terms: Terms | null, commands: readonly string[]): void {
  writeAtomic(join(folder, RUN_NOTE), JSON.stringify({ run: run.id, terms, commands }));
}

/** The commands that were trusted when the run began. Unlike the ledger, the note is out of a sandboxed shell's reach. */
export function commandsAtStart(folder: string | undefined, runId: string): string[] {
  const note = noteIn(folder);
  return note?.run === runId ? note.commands : [];
}

function noteIn(folder: string | undefined) {
  return folder ? noteSchema.safeParse(tryJson(readIfPresent(join(folder, RUN_NOTE)) ?? "")).data : undefined;
}

/** Goes by where the host files the agent, since any workflow can use our agents' types and words. */
export async function memberOf(event: HookEvent): Promise<Member | undefined> {
  const folder = workflowFolder(event.transcript_path, event.agent_id);
  const note = noteIn(folder);
  if (!folder || !note) return undefined;
  const ledger = (await findRun(event, note.run))?.ledger;
  if (!ledger || ledger.result) return { run: null, task: undefined, terms: null };

  const { run } = ledger;
  const prompt = await ownPrompt(event);
  const isApproved = note.terms && receiptOf(note.terms) === (await receiptOfWorkflow(event, basename(folder)));
  return {
    run,
    task: run.pending.filter(isForHost).find(({ ticket }) => prompt.includes(sealed(run, ticket))),
    terms: isApproved ? note.terms : null,
  };
}
