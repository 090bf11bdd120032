import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { openScratch } from "../checks/copies/scratch.ts";
import { hasRun } from "../checks/lost-tests.ts";
import type { Checked } from "../checks/run-check.ts";
import { type Observation, summarize } from "../checks/runners/observe.ts";
import { type Invocation, invocationSchema } from "../checks/runners/types.ts";
import type { CheckContext } from "../checks/types.ts";
import type { Ledger } from "../engine/state/ledger.ts";
import { type LedgerAddress, privateFolder } from "../store/ledger-address.ts";
import { textOf } from "../system/disk.ts";
import { writeAtomic } from "../system/files.ts";
import { tryJson } from "../text.ts";

// Which tests each check ran is kept beside the private ledger, for its owner's eyes only: the names are too many to
// rewrite at each step, and what a check's scripts exported may be secret.

const recordSchema = z.object({
  series: z.string(),
  dir: z.string(),
  /** How many edits the series had when the checks last ran. */
  edits: z.number(),
  checks: z.array(z.object({ command: z.string(), start: z.array(invocationSchema), now: z.array(invocationSchema) })),
});
type TestRecord = z.infer<typeof recordSchema>;
export type TestsSeen = Required<Pick<CheckContext, "testsAtStart" | "testsNow">>;

export function readTestsSeen(address: LedgerAddress, ledger: Ledger): TestsSeen {
  return testsIn(readRecord(address, ledger)?.checks ?? []);
}

/** For a series that went on elsewhere: the tests that have gone since this record are not the user's doing. */
export function forgetTestsSeen(address: LedgerAddress): void {
  rmSync(fileOf(address), { force: true });
}

export async function recordTestsSeen(
  address: LedgerAddress,
  ledger: Ledger,
  context: CheckContext,
  results: readonly Checked[],
): Promise<TestsSeen> {
  const { series } = ledger;
  const last = readRecord(address, ledger);
  const startOf = async ({ command, seen }: Checked) => {
    if (series.changed.length === 0) return seen.invocations;
    const known = last?.checks.find((check) => check.command === command);
    if (known) return last?.edits === series.edits.length ? followingTheUser(known, seen) : known.start;
    // The check is new, or the series began on another machine.
    return (await openScratch(context).run({ base: series.baseline, overlays: [], command })).seen.invocations;
  };
  const checks: TestRecord["checks"] = [];
  for (const result of results) {
    const start = (await startOf(result)).map((invocation) => ({ ...invocation, command: null }));
    checks.push({ command: result.command, start, now: result.seen.invocations });
  }
  const record: TestRecord = { series: series.id, dir: context.settings.dir, edits: series.edits.length, checks };
  writeAtomic(fileOf(address), JSON.stringify(record), { mode: 0o600 });
  return testsIn(checks);
}

/** No agent has edited anything since the last run, so the tests that went or came since are the user's doing. */
function followingTheUser({ start, now: last }: TestRecord["checks"][number], now: Observation): Invocation[] {
  const idsOf = ({ tests }: Observation) => new Set(tests.filter(hasRun).map(({ id }) => id));
  const [first, before, after] = [idsOf(summarize(start)), idsOf(summarize(last)), idsOf(now)];
  const only = (invocations: Invocation[], keeps: (id: string) => boolean) =>
    invocations.map((invocation) => ({ ...invocation, tests: invocation.tests.filter(({ id }) => keeps(id)) }));
  const added = only(now.invocations, (id) => after.has(id) && !before.has(id) && !first.has(id));
  return [...only(start, (id) => after.has(id) || !before.has(id)), ...added.filter(({ tests }) => tests.length > 0)];
}

function readRecord(address: LedgerAddress, { series, run }: Ledger): TestRecord | undefined {
  const record = recordSchema.safeParse(tryJson(textOf(fileOf(address)))).data;
  return record?.series === series.id && record.dir === run.settings.checks.dir ? record : undefined;
}

function testsIn(checks: TestRecord["checks"]): TestsSeen {
  return {
    testsAtStart: new Map(checks.map(({ command, start }) => [command, summarize(start)])),
    testsNow: new Map(checks.map(({ command, now }) => [command, summarize(now)])),
  };
}

function fileOf(address: LedgerAddress): string {
  return join(privateFolder(address), "tests.json");
}
