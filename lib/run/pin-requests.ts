import { provePins } from "../checks/pins/pins.ts";
import type { TestResult } from "../checks/runners/types.ts";
import type { CheckContext, PinRequest } from "../checks/types.ts";
import { onceProven } from "../engine/findings/proofs.ts";
import type { Ledger } from "../engine/state/ledger.ts";
import { findingById, findingsOf } from "../engine/state/queries.ts";
import type { CodeReply } from "../engine/state/task.ts";

/** A check that was red needs one test to prove its fix, though it may have to leave some to other findings. */
const MOST_FILES_FOR_A_CHECK = 5;

export async function proveFixes(context: CheckContext, ledger: Ledger): Promise<CodeReply> {
  const earlier = onceProven(ledger).flatMap(({ id, proof }) => (proof ? [[id, proof] as const] : []));
  return { kind: "pins", proofs: await provePins(context, requestsIn(context, ledger), new Map(earlier)) };
}

/** The tests of a check that failed at the start and pass now. */
export function mendedTests({ testsAtStart, testsNow }: CheckContext, command: string): TestResult[] {
  const red = new Set(testsAtStart?.get(command)?.tests.flatMap(({ id, status }) => (status === "failed" ? id : [])));
  return testsNow?.get(command)?.tests.filter(({ id, status }) => status === "passed" && red.has(id)) ?? [];
}

function requestsIn(context: CheckContext, ledger: Ledger): PinRequest[] {
  const fixes = findingsOf(ledger).filter(
    ({ series, origin, history, before_fix }) =>
      series === ledger.series.id && origin !== "audit" && before_fix && history.some(({ event }) => event === "fixed"),
  );
  return ledger.run.awaiting_proof.flatMap(({ id, pins }) => {
    const finding = findingById(ledger, id);
    if (!finding?.before_fix) return [];
    const othersFiles = fixes
      .filter((other) => other !== finding && other.origin !== "check")
      .flatMap(({ file, claimed }) => [file, ...(claimed?.files ?? [])]);
    const check = finding.origin === "check" ? (finding.subject ?? "") : undefined;
    const request = {
      id,
      file: finding.file,
      ...finding.claimed,
      othersFiles,
      pins,
      check,
      before: finding.before_fix,
    };
    if (pins.length > 0 || check === undefined) return request;
    const mended = mendedTests(context, check);
    const files = [...new Set(mended.flatMap(({ file }) => file ?? []))].slice(0, MOST_FILES_FOR_A_CHECK);
    return mended.length > 0 ? { ...request, pins: files, mended: mended.map((test) => test.id) } : [];
  });
}
