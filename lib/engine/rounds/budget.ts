import type { Ledger } from "../state/ledger.ts";
import { usageOf } from "../state/queries.ts";
import { halt } from "../state/record.ts";

/** Halts if a cap has been reached. Asked before each call, so the call that crosses a cap is finished and kept. */
export function haltOnBudget(ledger: Ledger): boolean {
  const reached = capReached(ledger);
  if (reached) halt(ledger, "budget", `${reached} Nothing is lost: run again to carry on with a new budget.`);
  return reached !== null;
}

function capReached({ run }: Ledger): string | null {
  const { cost_usd: maxCost, tokens: maxTokens, minutes: maxMinutes } = run.settings.budget;
  const { cost_usd: cost, tokens } = usageOf(run);
  const minutes = (Date.parse(run.updated_at) - Date.parse(run.started_at)) / 60_000;
  if (maxCost !== null && cost !== null && cost >= maxCost)
    return `The run has cost $${cost.toFixed(2)}; its cap is $${maxCost}.`;
  if (maxTokens !== null && tokens !== null && tokens >= maxTokens)
    return `The run has used ${tokens} tokens; its cap is ${maxTokens}.`;
  if (maxMinutes !== null && minutes >= maxMinutes)
    return `The run has taken ${minutes.toFixed(1)} minutes; its cap is ${maxMinutes}.`;
  return null;
}

/** Says where a cap could not hold because a client does not report what it uses. */
export function budgetNotes({ run }: Ledger): string[] {
  const { budget } = run.settings;
  return (["cost_usd", "tokens"] as const).flatMap((key) => {
    const silent = new Set(run.steps.filter((step) => step.model && step[key] === null).map(({ by }) => by));
    if (budget[key] === null || silent.size === 0) return [];
    return `The cap on ${key === "tokens" ? "tokens" : "cost"} did not count calls that reported none: ${[...silent].join(", ")}.`;
  });
}
