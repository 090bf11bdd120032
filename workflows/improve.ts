import type { Result } from "../lib/engine/state/result.ts";
import { plural } from "../lib/text.ts";
import { host } from "./host.ts";
import { Run } from "./run.ts";

/**
 * The round loop. The plugin's hook takes every agent's reply to the engine's `step`, which guards the tree, writes
 * the ledger and names what comes next. So the script keeps no books, and no model does either.
 */
export async function improve(): Promise<Result> {
  // Validate the arguments, reload the ledger, snapshot the tree and run the checks.
  host.phase("Begin");
  const run = new Run();
  await run.begin(host.args);

  while (!run.result) {
    switch (run.next) {
      // The reviewers, side by side, report defects and rule on every finding that is pending.
      case "review":
        await run.perform("review");
        break;

      // Blockers remain, and so do rounds. The fixer gives each a verdict; the checks and a review follow.
      case "fix":
        await run.perform("fix");
        break;

      // A review was clean. Narration goes, docs are corrected, and that change is reviewed too.
      case "finalize":
        await run.perform("finalize");
        break;

      // A check, a command or Codex has outlasted the hook and is still at work.
      case "elsewhere":
        await run.wait();
        break;
    }
  }

  if (run.result.tree_state) host.log(run.result.tree_state.summary);
  host.log(exitLine(run.result));
  return run.result;
}

function exitLine(result: Result): string {
  switch (result.outcome) {
    case "converged":
      return "Converged: the last review found no blocker in the tree as it stands.";
    case "capped":
      return `Capped, NOT converged: the rounds are spent, with ${plural(result.open_blocking.length, "blocker")} left.`;
    case "escalation":
      return `Needs your decision: ${result.escalation?.cause}. NOT converged. Run again with it to carry on.`;
    case "halted":
      return `Halted (${result.halted}), NOT converged. The notes say why, and what to do.`;
  }
}
