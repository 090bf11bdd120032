import { exitCodeOf } from "../../cli/exit-codes.ts";
import { print, printJson } from "../../cli/output.ts";
import { runAndShow, runToEnd } from "../../cli/run-to-end.ts";
import { showResult } from "../../cli/summary.ts";
import type { Ledger } from "../../engine/ledger.ts";
import { unsettledBlockers } from "../../engine/queries.ts";
import type { Result } from "../../engine/result.ts";
import { headline } from "../../report/wording.ts";
import { paragraphs } from "../../text.ts";
import { prepareApply } from "./apply.ts";
import { prepareReview, type ReviewRequest } from "./prepare.ts";
import { openFindings, plainFinding, reportFile, writeReport } from "./report.ts";
import { withReviewTree } from "./with-tree.ts";

export interface HeadlessFlags {
  json?: boolean;
  token?: string;
  apply: boolean;
}

/** Reviews, prints the report and, if asked, fixes the blockers on a branch. Gives the exit code. */
export async function reviewHeadless(request: ReviewRequest, { json, token, apply }: HeadlessFlags): Promise<number> {
  const review = await prepareReview(request);
  const fixing = apply ? await prepareApply(request, review) : null;
  const { result, ledger, signalCode } = await withReviewTree(review, (plan) => runToEnd(plan, token));
  if (!ledger) return signalCode ?? showResult(result, { json, mode: "review" });

  writeReport(ledger);
  if (!json) print(reportText(ledger, result));
  if (fixing && result.capped && signalCode === null) {
    const notes = [...fixing.notes, `These fixes follow the review in ${reportFile(ledger)}.`];
    return runAndShow({ ...fixing, notes, handedOver: unsettledBlockers(ledger) }, { json, token });
  }
  if (json) printJson(result);
  return signalCode ?? exitCodeOf(result);
}

function reportText(ledger: Ledger, result: Result): string {
  return paragraphs([
    headline(result, "review"),
    ...openFindings(ledger).map(plainFinding),
    [...result.notes.map((note) => `Note: ${note}`), `Report: ${reportFile(ledger)}`].join("\n"),
  ]);
}
