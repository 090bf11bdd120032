import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { beginRun } from "../engine/begin.ts";
import { isWhole, type Ledger } from "../engine/state/ledger.ts";
import { refusal } from "../engine/state/refusal.ts";
import type { Result } from "../engine/state/result.ts";
import type { RunStart } from "../engine/state/run.ts";
import { notesOnNotUtf8, notUtf8InTarget } from "../request/not-utf8.ts";
import type { RunPlan } from "../request/run-plan.ts";
import { shelveRunFiles, takeIn } from "../store/between-runs.ts";
import { addressFor, type LedgerAddress } from "../store/ledger-address.ts";
import { withLock } from "../store/lock.ts";
import { readStored } from "../store/read.ts";
import { sweepWorktrees } from "../store/review-worktrees.ts";
import { assertHoldsNoLink, chosenRunFolder, defaultRunFolder, notesOnMove } from "../store/run-folder.ts";
import { treeOf } from "../store/work-tree.ts";
import { listSome, paragraphs } from "../text.ts";
import { isSpentBranch, prepareBranch } from "./branch/prepare.ts";
import { busyMessage, settleCompetingRuns, writesInPlace } from "./competing-runs.ts";
import { carryOver, lookAtStart } from "./inherit.ts";
import { pruneSnapshots } from "./prune.ts";
import { saveStep } from "./save-step.ts";

export type Driver = Pick<RunStart, "driver" | "owner" | "token">;
export type Started = { address: LedgerAddress; ledger: Ledger } | { refused: Result };

/** Begins a run: its ledger then holds its first tasks, or its result. Bad input throws before any file of the user's changes. */
export function startRun(plan: RunPlan, driver: Driver): Promise<Started> {
  const { repository, settings } = plan;
  return withLock(repository, async () => {
    const folder = plan.out ? chosenRunFolder(repository, plan.out, settings) : defaultRunFolder(repository, settings);
    assertHoldsNoLink(repository.root, folder);
    const address = addressFor(repository, folder);
    const { blocker, abandoned } = await settleCompetingRuns(
      repository,
      (other) => other.address.key === address.key || (writesInPlace(plan) && writesInPlace(other.ledger.run)),
      driver.owner,
    );
    await sweepWorktrees(repository);
    if (blocker) return { refused: refusal("busy", busyMessage(blocker)) };
    return { address, ledger: await begin(address, join(repository.root, folder), plan, driver, abandoned) };
  });
}

async function begin(
  address: LedgerAddress,
  outDir: string,
  plan: RunPlan,
  driver: Driver,
  abandoned: readonly Ledger[],
): Promise<Ledger> {
  const { repository, settings, decision, fresh } = plan;
  const id = `ci-${address.key}-${randomBytes(4).toString("hex")}`;
  const stored = readStored(address);
  const inherited = takeIn(repository.root, stored, outDir);
  const isSpent = isWhole(inherited.previous) && (await isSpentBranch(plan, inherited.previous));
  const previous = carryOver(inherited.previous, plan, isSpent);
  const prepared = settings.branch && (await prepareBranch(plan, settings.branch, id, previous));

  const start: RunStart = {
    ...driver,
    id,
    secret: driver.driver === "workflow" ? randomBytes(12).toString("hex") : null,
    repo_root: repository.root,
    work_root: prepared ? join(repository.root, prepared.branch.worktree) : (plan.workRoot ?? repository.root),
    out_dir: outDir,
    settings,
  };
  const tree = await treeOf(repository, start);
  const view = await lookAtStart(tree, previous, fresh);
  const misread = notesOnNotUtf8(await notUtf8InTarget(tree, view.seen.snapshot, settings));
  const ledger = beginRun(view.previous, {
    ...view,
    start: { ...start, settings: { ...start.settings, context: paragraphs([start.settings.context, ...misread]) } },
    now: new Date().toISOString(),
    decision,
    fresh,
    branch: prepared?.branch ?? null,
    handedOver: plan.handedOver,
    obstacle: overdueHalt(abandoned, outDir) ?? plan.obstacle ?? null,
    notes: [
      ...plan.notes,
      ...abandoned.map(takeoverNote),
      ...notesOnMove(repository.root, outDir),
      ...inherited.notes,
      ...(prepared?.notes ?? []),
      ...view.notes,
      ...misread,
    ],
  });

  shelveRunFiles(outDir, isWhole(previous) ? previous.run.id : "imported");
  // The ledger that was taken in may hold fewer rounds than the stored one, so only the revision is carried over.
  const saved = await saveStep(address, stored && { ...stored.ledger, rounds: [] }, ledger);
  if (stored && saved.series.id !== stored.ledger.series.id) await pruneSnapshots(repository, stored.ledger, saved);
  return saved;
}

function takeoverNote({ run, result }: Ledger): string {
  const violations = result?.violations.length
    ? ` It left changes that the guard does not allow: ${listSome(result.violations)}.`
    : "";
  return `Run ${run.id} on ${run.settings.target} had been interrupted and was ended first.${violations}`;
}

/** A violation carries over by itself; these two leave no mark in the series, so the next run reports them once. */
function overdueHalt(abandoned: readonly Ledger[], outDir: string): RunPlan["obstacle"] {
  const result = abandoned.find(({ run }) => run.out_dir === outDir)?.result;
  if (result?.halted !== "git-state-changed" && result?.halted !== "ledger-tampered") return undefined;
  return {
    reason: result.halted,
    message: `The guard halted the interrupted run. ${result.notes.slice(-2).join(" ")}`,
  };
}
