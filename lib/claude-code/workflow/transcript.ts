import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { eventsLike } from "../../agents/clients/client-process.ts";
import { readIfPresent } from "../../system/files.ts";
import { poll } from "../../system/poll.ts";
import { tryJson } from "../../text.ts";
import type { HookEvent } from "./event.ts";
import { TICKET_KEY } from "./protocol.ts";
import { workflowFolder } from "./workflow-folder.ts";

/** The host writes a transcript in batches, a tenth of a second apart. */
const FLUSH_MS = 1500;
const PROMPT_FLUSH_MS = 10_000;
const POLL_MS = 25;

const prompt = z.object({ type: z.literal("user"), message: z.object({ content: z.string() }) });
const apiError = z.object({
  isApiErrorMessage: z.literal(true),
  apiErrorStatus: z.number().nullable().catch(null),
  message: z.object({ content: z.array(z.object({ text: z.string() })) }),
});

/** The entries of the replying agent's transcript, up to this reply. None if the host keeps no transcripts. */
export async function ownTranscript(event: HookEvent): Promise<unknown[]> {
  if (!existsSync(event.transcript_path)) return [];
  const ifFlushed = (text: string | null) =>
    text?.includes(event.tool_use_id) && text.endsWith("\n") && entriesOf(text);
  return (await poll(() => ifFlushed(readIfPresent(ownFile(event) ?? "")), POLL_MS, FLUSH_MS)) || [];
}

/** What the script asked of this agent. */
export async function ownPrompt(event: HookEvent): Promise<string> {
  const asked = () =>
    eventsLike(prompt, entriesOf(readIfPresent(ownFile(event) ?? "") ?? ""))
      .map(({ message }) => message.content)
      .filter((content) => content.includes(TICKET_KEY))
      .join("\n");
  return poll(asked, POLL_MS, existsSync(event.transcript_path) ? PROMPT_FLUSH_MS : 0);
}

/** The entries of the agent of this workflow that was given the ticket, asked by the relay that reports its failure. */
export async function transcriptOf(event: HookEvent, ticket: string): Promise<unknown[]> {
  // Whatever was written before the relay's own reply is there by then.
  await ownTranscript(event);
  const own = ownFile(event);
  if (!own) return [];
  for (const name of readdirSync(dirname(own)).filter((each) => /^agent-.*\.jsonl$/.test(each))) {
    const text = readIfPresent(join(dirname(own), name)) ?? "";
    const entries = text.includes(ticket) ? entriesOf(text) : [];
    // The agent before it has the ticket too, but only in the hook's answer.
    if (eventsLike(prompt, entries).some(({ message }) => message.content.includes(ticket))) return entries;
  }
  return [];
}

/** The vendor's words on the request that ended an agent. */
export function apiErrorIn(entries: unknown[]): { words: string; status: number | null } | undefined {
  const last = eventsLike(apiError, entries).at(-1);
  return last && { words: last.message.content.map(({ text }) => text).join(" "), status: last.apiErrorStatus };
}

function ownFile({ transcript_path, agent_id }: HookEvent): string | undefined {
  const folder = workflowFolder(transcript_path, agent_id);
  return folder && join(folder, `agent-${agent_id}.jsonl`);
}

function entriesOf(text: string): unknown[] {
  return text.split("\n").flatMap((line) => tryJson(line) ?? []);
}
