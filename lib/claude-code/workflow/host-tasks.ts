import { clientOf } from "../../agents/client-table.ts";
import { OWN_FIXER } from "../../agents/prompts/fixer-rules.ts";
import { ownChecksSection } from "../../agents/prompts/own-checks.ts";
import { type ReplyShape, replyJsonSchema } from "../../agents/replies/model-reply.ts";
import { shapeFor } from "../../agents/roles.ts";
import type { AgentSpec } from "../../engine/state/agent-spec.ts";
import type { Ledger } from "../../engine/state/ledger.ts";
import type { Run } from "../../engine/state/run.ts";
import { type AgentWork, isAgentWork, type Task } from "../../engine/state/task.ts";
import { WORK_KINDS } from "../../engine/state/work-kinds.ts";
import { requestFor } from "../../run/agent-request.ts";
import { digest, type LedgerAddress } from "../../store/ledger-address.ts";
import { paragraphs } from "../../text.ts";
import { HookRecords } from "./hook-records.ts";
import { labelOf, phaseTitle } from "./labels.ts";
import { type HostTask, OWN_REVIEWER, SKILL_RUNNER, TICKET_KEY } from "./protocol.ts";

export type TaskForHost = Task & { work: AgentWork };

export function isForHost(task: Task): task is TaskForHost {
  return isAgentWork(task.work) && clientOf(task.work.agent)?.onHost === true && !task.work.agent.on_copy;
}

export function shapeOf({ kind, agent }: AgentWork): ReplyShape {
  return shapeFor(WORK_KINDS[kind].by, agent);
}

/** Tickets are numbered, so without a seal one wrong digit would answer another agent's task. */
export function sealed(run: Run, ticket: string): string {
  return `${ticket}-${digest(`${run.secret} ${ticket}`).slice(0, 6)}`;
}

export function unsealed(ticket: string): string {
  return ticket.slice(0, ticket.lastIndexOf("-"));
}

export async function hostTask(address: LedgerAddress, ledger: Ledger, task: TaskForHost): Promise<HostTask> {
  const { run } = ledger;
  const { work } = task;
  const ticket = sealed(run, task.ticket);
  const { prompt } = await requestFor(address.repository, ledger, work);
  const reads = WORK_KINDS[work.kind].changes === "nothing";
  const checks = reads ? [] : HookRecords.of(address.repository).read("checks", run.id);
  return {
    ticket,
    stage: run.finalizing ? "finalize" : reads ? "review" : "fix",
    phase: phaseTitle(ledger, work),
    label: labelOf(ledger, work),
    prompt: paragraphs([prompt, ownChecksSection(checks ?? []), `Set ${TICKET_KEY} to ${ticket} in your reply.`]),
    schema: withTicket(replyJsonSchema(shapeOf(work), "claude"), ticket),
    agentType: agentTypeOf(work.agent, reads),
    model: work.agent.model,
    effort: work.agent.effort,
    timeoutMs: run.settings.call_timeout_seconds * 1000,
  };
}

/** A skill that fixes gets the host's general agent, which has both the Skill tool and the editing ones. */
function agentTypeOf(spec: AgentSpec, reads: boolean): string | undefined {
  if (spec.kind === "agent") return spec.name;
  if (spec.kind === "skill") return reads ? SKILL_RUNNER : undefined;
  return reads ? OWN_REVIEWER : OWN_FIXER;
}

function withTicket(schema: { properties?: object; required?: string[] }, ticket: string): object {
  return {
    ...schema,
    properties: { [TICKET_KEY]: { type: "string", const: ticket }, ...schema.properties },
    required: [TICKET_KEY, ...(schema.required ?? [])],
  };
}
