import type { Ledger } from "../../engine/state/ledger.ts";
import type { HaltReason } from "../../engine/state/result.ts";
import { writeReport } from "../../report/review-report.ts";
import { amend } from "../../run/amend.ts";
import { stopRun } from "../../run/step.ts";
import type { LedgerAddress } from "../../store/ledger-address.ts";
import { retireReviewTree } from "../../store/review-worktrees.ts";
import { type Conversation, conversationIn, readMarker, removeMarker, rootsAbove, sessionSchema } from "./marker.ts";

/** What is left to do once a run has its result. Safe to repeat. */
export async function wrapUp(
  address: LedgerAddress,
  ledger: Ledger,
  { summarizing }: { summarizing: boolean },
): Promise<void> {
  const { run } = ledger;
  if (run.settings.mode === "review") {
    await retireReviewTree(run.repo_root, run.work_root);
    writeReport(ledger);
  }
  if (run.awaiting_summary === summarizing) return;
  await amend(address, (latest) =>
    latest.run.id === run.id ? { ...latest, run: { ...latest.run, awaiting_summary: summarizing } } : latest,
  );
}

/** Ends a run that its conversation will not go on with. */
export async function letGo({ address, ledger }: Conversation, reason: HaltReason, message: string): Promise<void> {
  const ended = await stopRun(address, ledger.run.id, reason, message);
  if (ended) await wrapUp(address, ended, { summarizing: false });
}

/** Nobody is left to read a closed session's review, or to pay for it. */
export async function endConversation(cwd: string, session: string): Promise<void> {
  for (const root of sessionSchema.safeParse(session).success ? rootsAbove(cwd) : []) {
    const marker = readMarker(root, session);
    const found = marker && (await conversationIn(root, marker.run));
    if (found?.ledger.run.owner.session !== session) continue;
    removeMarker(root, session);
    await letGo(found, "cancelled", "The Claude Code session ended. Run again to carry on.");
  }
}
