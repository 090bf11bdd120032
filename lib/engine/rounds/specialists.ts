import type { AgentSpec } from "../state/agent-spec.ts";
import type { Ledger } from "../state/ledger.ts";
import { note } from "../state/record.ts";
import type { ReviewReply } from "../state/replies.ts";
import type { ReviewWork, Work } from "../state/task.ts";

export const MAX_WAVES = 3;
export const MAX_SPECIALISTS_A_WAVE = 8;

/** Starts the specialists that a reviewer asked for. It is asked again when they have all reported. */
export function delegate(ledger: Ledger, work: ReviewWork, reply: ReviewReply): Work[] {
  const surplus = reply.specialists.slice(MAX_SPECIALISTS_A_WAVE).map(({ agent }) => agent);
  const notRun = `Not run: a wave holds ${MAX_SPECIALISTS_A_WAVE} specialists.`;
  if (surplus.length > 0) note(ledger, `${work.name} also asked for ${surplus.join(", ")}. ${notRun} It was told so.`);
  ledger.run.reviewing?.awaiting_specialists.push({
    ...work,
    waves: work.waves + 1,
    briefings: [...work.briefings, ...surplus.map((agent) => ({ agent, report: notRun, is_missing: true }))],
    early_findings: [...work.early_findings, ...reply.findings],
  });
  const { model, effort } = work.agent;
  return reply.specialists.slice(0, MAX_SPECIALISTS_A_WAVE).map(({ agent: name, prompt }) => {
    const agent: AgentSpec = { kind: "agent", name, model, effort };
    return { kind: "specialist", agent, for: work.name, prompt };
  });
}

/** Files a specialist's report, and hands the review back once it was the last. */
export function brief(
  ledger: Ledger,
  work: Extract<Work, { kind: "specialist" }>,
  report: string,
  is_missing?: true,
): Work[] {
  const { reviewing, pending } = ledger.run;
  const review = reviewing?.awaiting_specialists.find(({ name }) => name === work.for);
  if (!reviewing || !review) return [];
  review.briefings.push({ agent: work.agent.name ?? work.agent.kind, report, is_missing });
  if (pending.some((task) => task.work.kind === "specialist" && task.work.for === work.for)) return [];
  reviewing.awaiting_specialists = reviewing.awaiting_specialists.filter((other) => other !== review);
  return [review];
}
