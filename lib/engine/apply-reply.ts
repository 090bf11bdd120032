import { applyAudit } from "./findings/audit.ts";
import { declareChanges } from "./findings/changed-tests.ts";
import { applyChecks } from "./findings/checks.ts";
import { checksToKeepGreen, traceFailures } from "./findings/introduced.ts";
import { applyProofs } from "./findings/proofs.ts";
import { passUnreviewed } from "./parts/record.ts";
import { applyChallenge } from "./rounds/challenge.ts";
import { handleFailure } from "./rounds/failures.ts";
import { applyVerdicts, declareFiles, forgetFixRound } from "./rounds/fix-round.ts";
import { hear } from "./rounds/review-round.ts";
import { brief, delegate } from "./rounds/specialists.ts";
import { issue } from "./rounds/tickets.ts";
import type { Ledger } from "./state/ledger.ts";
import type { Observation } from "./state/observation.ts";
import { halt, note } from "./state/record.ts";
import type { Reply, Task, Work } from "./state/task.ts";

/** Enters a reply that `validateReply` has found to answer its task. */
export function applyReply(ledger: Ledger, task: Task, reply: Reply, seen: Observation): void {
  const { work } = task;
  switch (reply.kind) {
    case "failure":
      if (work.kind === "publish") ledger.run.done.push("publish");
      handleFailure(ledger, task, reply);
      break;
    case "review":
      if (work.kind === "verify") applyChallenge(ledger, work, reply);
      if (work.kind !== "review") break;
      if (reply.specialists.length > 0) issue(ledger, delegate(ledger, work, reply));
      else hear(ledger, work, reply);
      break;
    case "specialist":
      if (work.kind === "specialist") issue(ledger, brief(ledger, work, reply.report));
      break;
    case "fix":
      declareFiles(ledger, reply, seen);
      declareChanges(ledger, reply.changed_tests ?? []);
      if (work.kind === "fix") applyVerdicts(ledger, work, reply);
      else markDone(ledger, work);
      break;
    case "check": {
      const wereGreen = checksToKeepGreen(ledger);
      applyChecks(ledger, reply.results);
      traceFailures(ledger, wereGreen);
      break;
    }
    case "pins":
      applyProofs(ledger, reply.proofs);
      break;
    case "audit":
      note(ledger, ...reply.notes);
      applyAudit(ledger, reply);
      break;
    case "done":
      note(ledger, ...reply.notes);
      if (reply.unsaved) halt(ledger, "fix-not-on-branch", reply.unsaved);
      // The version step is the one edit that needs no review.
      if (work.kind === "version") passUnreviewed(ledger, seen);
      if (reply.branch) ledger.series.branch = reply.branch;
      markDone(ledger, work);
      break;
    default:
      reply satisfies never;
  }
}

function markDone(ledger: Ledger, { kind }: Work): void {
  const { run } = ledger;
  if (kind === "commit") run.committed_tree = run.current.tree;
  else if (kind === "rollback") forgetFixRound(ledger);
  else run.done.push(kind);
}
