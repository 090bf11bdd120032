import { setTimeout as sleep } from "node:timers/promises";
import type { Ledger } from "../../engine/state/ledger.ts";
import { refusal } from "../../engine/state/refusal.ts";
import type { Result } from "../../engine/state/result.ts";
import type { Run } from "../../engine/state/run.ts";
import { InputError } from "../../errors.ts";
import { reloadIfChanged } from "../../run/drive.ts";
import type { Started } from "../../run/start.ts";
import { homeRepository } from "../../store/locate.ts";
import { isStale, ownerState } from "../../store/owner.ts";
import { readAll } from "../../store/read.ts";
import { poll } from "../../system/poll.ts";
import { HookRecords } from "./hook-records.ts";

const START_POLL_MS = 400;
const POLL_MS = 200;
/** A launch may wait for the user's approval, the host's retries and the first snapshot of a large tree. */
const LONGEST_START_MS = 600_000;

/** With neither, a workflow has been launched and its run is yet to start. */
export interface Awaited {
  result: Result | null;
  ledger: Ledger | null;
}

/** The run's result, or no result if it is still going at the deadline. It changes nothing. */
export async function awaitRun(cwd: string, token: string | undefined, deadline: number): Promise<Awaited> {
  const patienceMs = token === undefined ? 0 : deadline - Date.now();
  const started = await poll(() => findStarted(cwd, token), START_POLL_MS, patienceMs);
  if (!started) {
    const isLate = token !== undefined && (await isJustLaunched(cwd, token));
    return { result: isLate ? null : refusal("task-failed", neverStarted(token)), ledger: null };
  }
  if ("refused" in started) return { result: started.refused, ledger: null };

  const { address } = started;
  let ledger: Ledger | null = started.ledger;
  while (ledger && !ledger.result) {
    const isLeft = isOrphan(ledger.run);
    if (!isLeft && Date.now() >= deadline) return { result: null, ledger };
    await sleep(POLL_MS);
    // Its owner may have saved the result just before it left.
    const next = reloadIfChanged(address, ledger);
    if (isLeft && next === ledger) return { result: abandoned(ledger.run), ledger };
    ledger = next;
  }
  return { result: ledger?.result ?? gone(started.ledger.run.id), ledger };
}

/** With a token, the latest run to bear it since a workflow was last launched with it. Without, a live one comes first. */
async function findStarted(cwd: string, token: string | undefined): Promise<Started | undefined> {
  // Read first: a run that it names has been saved by now.
  const launch = token === undefined ? undefined : (await HookRecords.near(cwd)).read("token", token);
  const repository = await homeRepository(cwd);
  const { stored, damaged } = repository ? readAll(repository) : { stored: [], damaged: [] };
  if (token === undefined) {
    if (stored.length === 0 && damaged.length > 0) throw new InputError("No ledger can be read.", damaged.join(" "));
    return stored.find(({ ledger }) => !ledger.result && !isOrphan(ledger.run)) ?? stored[0];
  }
  const [latest] = stored
    .filter(({ ledger: { run } }) => run.token === token && run.started_at >= (launch?.at ?? ""))
    .sort((one, other) => other.ledger.run.started_at.localeCompare(one.ledger.run.started_at));
  const refused = launch?.run ? gone(launch.run) : launch?.refused;
  return latest ?? (refused ? { refused } : undefined);
}

async function isJustLaunched(cwd: string, token: string): Promise<boolean> {
  const launch = (await HookRecords.near(cwd)).read("token", token);
  return launch !== undefined && Date.now() - Date.parse(launch.at) < LONGEST_START_MS;
}

function gone(runId: string): Result {
  return refusal("cancelled", `Run ${runId} was superseded by a newer one, or rolled back.`);
}

function isOrphan(run: Run): boolean {
  return ownerState(run.owner) === "dead" || isStale(run);
}

function abandoned({ id, owner, out_dir }: Run): Result {
  const message = `Run ${id} has no result, and its process (${owner.pid}) is gone. Run again to carry on, or close it with \`code-improver cancel\`.`;
  return { ...refusal("abandoned", message), run_id: id, out_dir };
}

function neverStarted(token: string | undefined): string {
  return token === undefined
    ? "No run has started here. Start one with `code-improver run`."
    : `No run with the token ${JSON.stringify(token)} has started here. If a workflow was given it, the workflow's own result says why; hooks may be disabled.`;
}
