import { clientTrust } from "../agents/clients/client-trust.ts";
import { resolveInstalled } from "../agents/installed.ts";
import type { RunPlan } from "./run-plan.ts";

/** Completes the agents' names, or notes the one that is missing, before anyone is paid. */
export async function withAgentsConfirmed(plan: RunPlan): Promise<RunPlan> {
  const { settings } = plan;
  const { reviewers, fixer, finalizer, mode } = settings;
  const writers = mode === "review" ? [] : mode === "plan" || !finalizer ? [fixer] : [fixer, finalizer];
  const found = await resolveInstalled([...reviewers, ...writers], {
    cwd: plan.repository.root,
    ...clientTrust(settings),
  });
  if (!Array.isArray(found)) {
    return {
      ...plan,
      obstacle: {
        reason: reviewers.includes(found.spec) ? "reviewer-unavailable" : "fixer-failed",
        message: found.message,
      },
    };
  }
  const [foundFixer = fixer, foundFinalizer = finalizer] = found.slice(reviewers.length);
  return {
    ...plan,
    settings: {
      ...settings,
      reviewers: found.slice(0, reviewers.length),
      fixer: foundFixer,
      finalizer: foundFinalizer,
    },
  };
}
