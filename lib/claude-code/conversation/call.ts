import type { Ledger } from "../../engine/state/ledger.ts";
import { latestRound } from "../../engine/state/queries.ts";
import { headline, roundLine } from "../../engine/wording.ts";
import { InputError } from "../../errors.ts";
import { EXIT } from "../../report/exit-codes.ts";
import { reloadIfChanged } from "../../run/drive.ts";
import { textOf } from "../../system/disk.ts";
import { poll } from "../../system/poll.ts";
import { isSandboxed } from "../../system/sandbox.ts";
import { clip, paragraphs } from "../../text.ts";
import { type Conversation, conversationIn, type Marker, readMarker, rootsAbove, writeMarker } from "./marker.ts";
import { runnerFile } from "./runner-files.ts";
import { awaitsReviewers, ensureWorker, hasWorker } from "./worker.ts";

const POLL_MS = 100;
const END_TURN = "End your turn now. The Stop hook will say what comes next.";

export async function requireConversation(cwd: string, runId: string): Promise<Conversation> {
  for (const root of rootsAbove(cwd)) {
    const found = await conversationIn(root, runId);
    if (found) return found;
  }
  throw new InputError(
    `The run ${runId} is not on record in or above ${cwd}.`,
    "Change to its repository. If a newer run has replaced it, use that run's runner.",
  );
}

/** The runner: has the round's reviews done, and waits for them for a while. It can be run any number of times. */
export async function callRound(conversation: Conversation, round: number, waitMs: number) {
  const { address, ledger: first } = conversation;
  const deadline = Date.now() + waitMs;
  if (awaitsReviewers(first, round)) {
    // A reviewer started here would have no network, and would end with this command.
    if (isSandboxed()) {
      markInConversation(first, { sandboxed: true });
      return { text: "End your turn now. The Stop hook will call the reviewers and say what comes next.", code: 0 };
    }
    await ensureWorker(conversation);
    await poll(() => !hasWorker(address), POLL_MS, deadline - Date.now());
  }

  const isAtWork = hasWorker(address);
  const ledger = reloadIfChanged(address, first);
  if (!ledger) return { text: "The run has been replaced by a newer one, or rolled back.", code: EXIT.halted };
  if (!awaitsReviewers(ledger, round)) return { text: paragraphs([standing(ledger), END_TURN]), code: 0 };
  if (isAtWork) {
    // Waiting for a slow reviewer is not being stuck.
    markInConversation(ledger, { continuations: 0 });
    return { text: "The reviewers are still at work. Run the same command again to go on waiting.", code: 0 };
  }
  const log = clip(textOf(runnerFile(ledger, "log")).trim(), 4000);
  return {
    text: paragraphs(["The review's process ended early. Run this again to restart it.", log]),
    code: EXIT.halted,
  };
}

function standing(ledger: Ledger): string {
  const { result, run } = ledger;
  const round = latestRound(ledger);
  if (result?.halted) return paragraphs([headline(result, run.settings.mode), result.notes.at(-1)]);
  return round ? `${roundLine(round)} open.` : "No review is due yet.";
}

function markInConversation({ run }: Ledger, change: Partial<Marker>): void {
  const { session } = run.owner;
  const marker = session === null ? null : readMarker(run.repo_root, session);
  if (session && marker?.run === run.id) writeMarker(run.repo_root, session, { ...marker, ...change });
}
