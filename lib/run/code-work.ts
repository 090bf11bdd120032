import { againstTheStart, runChecks } from "../checks/run-checks.ts";
import type { CheckContext } from "../checks/types.ts";
import { checksNoFixBroke, mayLearnFailures } from "../engine/findings/checks.ts";
import type { CheckResult } from "../engine/state/check-facts.ts";
import type { Ledger } from "../engine/state/ledger.ts";
import { findingsOf } from "../engine/state/queries.ts";
import type { CodeReply, CodeWork } from "../engine/state/task.ts";
import type { LedgerAddress } from "../store/ledger-address.ts";
import { treeOf } from "../store/work-tree.ts";
import type { Supervision } from "../system/process/run-process.ts";
import { auditSeries } from "./audit-series.ts";
import { commitRound, rollBackRound } from "./branch/commits.ts";
import { runSetup } from "./branch/prepare.ts";
import { publish } from "./branch/publish.ts";
import { examineSurroundings } from "./branch/surroundings.ts";
import { mendedTests, proveFixes } from "./pin-requests.ts";
import { readTestsSeen, recordTestsSeen } from "./tests-seen.ts";
import { setVersion } from "./version-step.ts";

type Performer = (context: CheckContext, ledger: Ledger, address: LedgerAddress) => Promise<CodeReply>;

const PERFORMERS: Record<CodeWork["kind"], Performer> = {
  check,
  pins: proveFixes,
  audit: auditSeries,
  version: async ({ tree }, ledger) => ({ kind: "done", notes: await setVersion(tree, ledger) }),
  setup: ({ signal, onSpawn }, { run }) => runSetup(run, { signal, onSpawn }),
  commit: async (_, ledger) => ({ kind: "done", ...(await commitRound(ledger)) }),
  rollback: ({ tree }, ledger, address) => rollBackRound(address, tree, ledger),
  publish: ({ signal, onSpawn }, ledger) => publish(ledger, { signal, onSpawn }),
};

/** The tasks that need no judgement, and so no model. */
export async function doCodeWork(
  address: LedgerAddress,
  ledger: Ledger,
  work: CodeWork,
  supervision: Supervision,
): Promise<CodeReply> {
  const { run, series } = ledger;
  const tree = await treeOf(address.repository, run);
  const known = run.settings.checks.known_failures ? series.checks : [];
  const context: CheckContext = {
    ...supervision,
    tree,
    current: run.current,
    settings: run.settings.checks,
    knownFailures: Object.fromEntries(known.map(({ command, known_failures }) => [command, known_failures ?? []])),
    needingCi: series.checks_needing_ci,
    ...readTestsSeen(address, ledger),
    onceRed: series.checks.filter(({ once_red }) => once_red).map(({ command }) => command),
    edited: new Set(series.changed.map(({ path }) => path)),
    isExcused: excusesIn(ledger),
  };
  return PERFORMERS[work.kind](context, ledger, address);
}

/** An accepted change to a check speaks for any test, and any accepted change for a test whose file is unknown. */
function excusesIn(ledger: Ledger): CheckContext["isExcused"] {
  const accepted = findingsOf(ledger).filter(
    ({ origin, status, series }) => origin === "audit" && status === "wont-fix" && series === ledger.series.id,
  );
  return (file) => accepted.some((each) => each.class === "weakened-check" || file === null);
}

async function check(context: CheckContext, ledger: Ledger, address: LedgerAddress): Promise<CodeReply> {
  const { run, series } = ledger;
  const unbroken = checksNoFixBroke(ledger);
  const isOnCi = process.env.CI === "1" || process.env.CI === "true";
  const results = await runChecks(context, {
    confirm: run.passing,
    mayWatch: isOnCi ? [] : unbroken.filter((command) => !series.checks_needing_ci.includes(command)),
    learnKnownFailures: mayLearnFailures(ledger),
  });
  const needingCi = [
    ...series.checks_needing_ci,
    ...results.filter(({ needsCi }) => needsCi).map(({ command }) => command),
  ];
  const ran = { ...context, needingCi };
  const informed = { ...ran, ...(await recordTestsSeen(address, ledger, ran, results)) };
  const reported: CheckResult[] = [];
  for (const result of results) {
    const { seen, ...judged } = await againstTheStart(informed, result);
    const mended = mendedTests(informed, result.command).length > 0;
    const facts = { ...judged, mended, nameless: seen.invocations.length === 0 };
    const hasFailures = !facts.passed || Boolean(facts.failing?.length);
    const isSuspect = run.settings.branch && hasFailures && unbroken.includes(facts.command);
    reported.push(isSuspect ? await examineSurroundings(informed, run, facts) : facts);
  }
  return { kind: "check", results: reported };
}
