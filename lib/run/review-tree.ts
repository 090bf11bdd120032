import type { PreparedReview } from "../request/review/prepare.ts";
import type { RunPlan } from "../request/run-plan.ts";
import { checkOutForReview, newWorktreePath, retireReviewTree, sweepWorktrees } from "../store/review-worktrees.ts";
import { warn } from "../system/output.ts";
import { onInterruption } from "../system/process/interruption.ts";

/**
 * Calls `work` with the plan, a pull request being checked out first. Its worktree goes when the work ends, however it
 * ends, unless `outlives` says that a run still needs it or somebody wrote in it.
 */
export async function withReviewTree<Value>(
  { plan, range }: PreparedReview,
  work: (plan: RunPlan) => Promise<Value>,
  outlives: (value: Value) => boolean = () => false,
): Promise<Value> {
  if (range.head === null) return work(plan);
  const { repository } = plan;
  const workRoot = newWorktreePath(repository.root);
  let isNeeded = false;
  let hasBegun = false;
  let exitCode: number | null = null;
  // Dying at once would leave the worktree behind. Once the work has begun, it answers signals itself.
  const stopListening = onInterruption((code) => {
    if (!hasBegun) exitCode = code;
  });
  try {
    await checkOutForReview(repository.root, workRoot, range.head);
    if (exitCode !== null) throw new Error("Interrupted");
    hasBegun = true;
    const value = await work({ ...plan, workRoot });
    isNeeded = outlives(value);
    return value;
  } finally {
    if (!isNeeded) for (const note of await retireReviewTree(repository.root, workRoot)) warn(note);
    await sweepWorktrees(repository);
    stopListening();
    if (exitCode !== null) process.exit(exitCode);
  }
}
