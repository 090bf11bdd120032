import { toolCallsIn, usageIn } from "../../agents/clients/claude-events.ts";
import { deniedByClaude, withDenied } from "../../agents/denied-edits.ts";
import { emptyReply, readModelReply } from "../../agents/replies/model-reply.ts";
import { runIdOf } from "../../engine/rounds/tickets.ts";
import { unlessBlind } from "../../run/blind-review.ts";
import { step } from "../../run/step.ts";
import { assertNotLinkedAway } from "../../store/run-folder.ts";
import { afterError, nextAnswer, superseded } from "./answer.ts";
import { answerWith, deny, type Found, findRun, type HookEvent } from "./event.ts";
import { MARKS_FOLDER, markAnswered } from "./fence.ts";
import { HookRecords } from "./hook-records.ts";
import { isForHost, sealed, shapeOf, type TaskForHost, unsealed } from "./host-tasks.ts";
import { type Answer, TICKET_KEY } from "./protocol.ts";
import { unlessImprovised } from "./skill-use.ts";
import { ownTranscript } from "./transcript.ts";

const MISCOPIED = `${TICKET_KEY} is not the one that you were given. Copy it exactly from the schema, and reply again in full.`;

/** It suits every task's schema, since the shape of a ticket that is no longer pending is not known. */
const LEAST_REPLY = {
  ...emptyReply("review"),
  ...emptyReply("fix"),
  ...emptyReply("specialist"),
  ...emptyReply("finalize"),
};

/** Hands an agent's reply to the engine. The agent is either asked to repair it, or ends with the run's next tasks. */
export async function onReply(event: HookEvent): Promise<object> {
  const given = String(event.tool_input[TICKET_KEY]);
  const runId = runIdOf(unsealed(given));
  const outcome = await receive(event, runId, given).catch((error: unknown) => afterError(event, runId, error));
  return typeof outcome === "string" ? deny(outcome) : answerWith({ ...LEAST_REPLY, [TICKET_KEY]: given }, outcome);
}

async function receive(event: HookEvent, runId: string, given: string): Promise<Answer | string> {
  const found = await findRun(event, runId);
  if (!found) return superseded();
  const { address, ledger } = found;
  const ticket = unsealed(given);
  const answeredBefore = HookRecords.of(address.repository).read("agent", event.agent_id)?.ticket ?? ticket;
  if (sealed(ledger.run, ticket) !== given || answeredBefore !== ticket) return MISCOPIED;

  assertNotLinkedAway(address.repository.root, MARKS_FOLDER);
  const task = ledger.run.pending.filter(isForHost).find((pending) => pending.ticket === ticket);
  const next = task ? await handIn(event, found, task) : ledger;
  const problem = next?.run.pending.find((pending) => pending.ticket === ticket)?.problems.at(-1);
  if (problem !== undefined) return problem;
  if (next) markAnswered(event, next.run);
  return nextAnswer(event, address, next);
}

async function handIn(event: HookEvent, { address, ledger }: Found, task: TaskForHost) {
  const records = HookRecords.of(address.repository);
  const { [TICKET_KEY]: _ticket, ...value } = event.tool_input;
  const read = readModelReply(shapeOf(task.work), value, ledger.run.work_root);
  const given = unlessImprovised(read, task, records.read("skills", event.agent_id) ?? []);
  const transcript = await ownTranscript(event);
  const toolCalls = transcript.length > 0 ? toolCallsIn(transcript) : undefined;
  const reply = await unlessBlind(address.repository, ledger, task.work, given, toolCalls);

  // The transcript also holds the replies that this one repairs, and those have been counted.
  const counted = records.read("agent", event.agent_id)?.tokens ?? 0;
  const { tokens } = usageIn(transcript);
  records.write("agent", event.agent_id, { ticket: task.ticket, tokens: tokens ?? counted });
  return step(address, task.ticket, withDenied(reply, deniedByClaude(transcript), ledger.run.work_root), {
    tokens: tokens === null ? null : tokens - counted,
    cost_usd: null,
  });
}
