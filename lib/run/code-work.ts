import { commitRound, rollBackRound } from "../branch/commits.ts";
import { runSetup } from "../branch/prepare.ts";
import { publish } from "../branch/publish.ts";
import { audit } from "../checks/audit.ts";
import { provePins } from "../checks/pins.ts";
import { runChecks } from "../checks/run-checks.ts";
import type { AuditRequest, CheckContext, PinRequest } from "../checks/types.ts";
import { mayLearnFailures } from "../engine/checks.ts";
import type { Ledger } from "../engine/ledger.ts";
import { findingById } from "../engine/queries.ts";
import { originsOf } from "../engine/series.ts";
import type { CodeReply, CodeWork } from "../engine/task.ts";
import type { Place } from "../ledger/place.ts";
import { setVersion } from "../plugin/version.ts";
import type { Supervision } from "../process/run-process.ts";
import { treeOf } from "./work-tree.ts";

/** The tasks that need no judgement, and so no model. */
export async function doCodeWork(
  place: Place,
  ledger: Ledger,
  work: CodeWork,
  supervision: Supervision,
): Promise<CodeReply> {
  const { run, series } = ledger;
  const tree = await treeOf(place.repository, run);
  const known = run.settings.checks.known_failures ? series.checks : [];
  const context: CheckContext = {
    ...supervision,
    tree,
    current: run.current,
    settings: run.settings.checks,
    knownFailures: Object.fromEntries(known.map(({ command, known_failures }) => [command, known_failures ?? []])),
  };
  switch (work.kind) {
    case "check":
      return {
        kind: "check",
        results: await runChecks(context, { confirm: run.passing, learnKnownFailures: mayLearnFailures(ledger) }),
      };
    case "pins":
      return { kind: "pins", proofs: await provePins(context, pinRequests(ledger)) };
    case "audit":
      return { kind: "audit", ...(await audit(context, auditRequest(ledger))) };
    case "version":
      return { kind: "done", notes: await setVersion(tree, series.baseline, run.settings.plugin ?? ".") };
    case "setup":
      return runSetup(run, supervision);
    case "commit":
      return { kind: "done", notes: [], branch: await commitRound(ledger) };
    case "rollback":
      return rollBackRound(place, tree, ledger);
    case "publish":
      return publish(ledger, supervision);
  }
}

function pinRequests(ledger: Ledger): PinRequest[] {
  return ledger.run.awaiting_proof.flatMap(({ id, pins }) => {
    const before = findingById(ledger, id)?.before_fix;
    return before ? { id, pins, before } : [];
  });
}

function auditRequest({ run, series }: Ledger): AuditRequest {
  const stillChanged = new Set(series.changed.map(({ path }) => path));
  const origins = originsOf(series.edits.filter(({ by }) => by !== "version"));
  return {
    changed: new Map([...origins].filter(([path]) => stillChanged.has(path))),
    passing: run.passing,
    onceRed: series.checks.filter(({ once_red }) => once_red).map(({ command }) => command),
    toolReviewers: run.settings.reviewers.flatMap((spec) => (spec.kind === "command" ? spec.command : [])),
  };
}
