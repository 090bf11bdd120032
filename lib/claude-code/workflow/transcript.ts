import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { eventsLike } from "../../agents/clients/client-process.ts";
import { namesIn } from "../../system/disk.ts";
import { readIfPresent } from "../../system/files.ts";
import { poll } from "../../system/poll.ts";
import { tryJson } from "../../text.ts";
import type { HookEvent } from "./event.ts";

/** The host writes a transcript in batches, a tenth of a second apart. */
const FLUSH_MS = 1500;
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

/** The same for the agent of this workflow that was given the ticket, asked by the relay that reports its failure. */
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
  const workflows = join(transcript_path.replace(/\.jsonl$/, ""), "subagents", "workflows");
  return namesIn(workflows)
    .map((name) => join(workflows, name, `agent-${agent_id}.jsonl`))
    .find((file) => existsSync(file));
}

function entriesOf(text: string): unknown[] {
  return text.split("\n").flatMap((line) => tryJson(line) ?? []);
}
