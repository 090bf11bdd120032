// A hook is never told how a prompt was answered, and anyone can run a hook. So no Yes is stored: it is read, each
// time that it matters, from the record that the host keeps of the session.
import { existsSync } from "node:fs";
import * as z from "zod";
import { eventsLike } from "../../../agents/clients/client-process.ts";
import { readIfPresent } from "../../../system/files.ts";
import { poll } from "../../../system/poll.ts";
import { tryJson } from "../../../text.ts";
import type { HookEvent } from "../event.ts";
import { argumentsToApprove, runsOwnScript } from "./calls.ts";

const POLL_MS = 50;
/** The host writes its record in batches, and late on a busy machine. */
const FLUSH_MS = 10_000;
const LAUNCH_FLUSH_MS = 30_000;

/** In place of a receipt, where the user may believe that they have approved a run but the record does not show it. */
export const UNCONFIRMED = "unconfirmed";

const blocks = z.array(z.unknown());
const spoken = z.object({ type: z.literal("assistant"), message: z.object({ content: blocks }) });
const call = z.object({ id: z.string(), name: z.string(), input: z.record(z.string(), z.unknown()) });
const answered = z.object({ type: z.literal("user"), message: z.object({ content: blocks }) });
const result = z.object({ tool_use_id: z.string() });
const launched = z.object({ toolUseResult: z.object({ runId: z.string() }) });
const printedReceipt = z.object({ toolUseResult: z.object({ stdout: z.string().regex(/^Approved /) }) });
/** In the terminal, by the user, at a hook's prompt. A rule, a mode or another hook's answer has another source. */
const saidYes = z.object({
  entrypoint: z.literal("cli"),
  permissionDecision: z.object({
    decision: z.literal("accept"),
    source: z.literal("user_temporary"),
    reasonCode: z.literal("hook:PreToolUse"),
  }),
  toolUseResult: z.object({ stdout: z.string() }),
});

interface Approvals {
  /** By workflow, the receipt that its launch used up, if any. */
  spent: Map<string, string | null>;
  /** The receipt of the latest prompt, if the user said Yes and nothing has been launched since. */
  unspent: string | null;
  /** The calls that have no result yet. */
  open: Map<string, z.infer<typeof call>>;
}

/** Only a session in the terminal has a user who is shown the hook's words, and only its transcript can show a Yes. */
export async function canAsk(event: HookEvent): Promise<boolean> {
  if (process.env.CLAUDE_CODE_ENTRYPOINT !== "cli" || event.permission_mode === "dontAsk") return false;
  return poll(() => hasRecord(event), POLL_MS, event.transcript_path ? FLUSH_MS : 0);
}

/** The receipt that the launch in this event would use up. */
export async function receiptForLaunch(event: HookEvent): Promise<string | null> {
  if (!runsOwnScript(event.tool_input)) return null;
  const isWritten = ({ open }: Approvals) => open.has(event.tool_use_id);
  return hasRecord(event) ? ((await whenWritten(event, isWritten, FLUSH_MS))?.unspent ?? null) : null;
}

/** The receipt that the launch of this workflow used up. */
export async function receiptOfWorkflow(event: HookEvent, workflow: string): Promise<string | null> {
  if (!hasRecord(event)) return null;
  const seen = await whenWritten(event, ({ spent }) => spent.has(workflow), LAUNCH_FLUSH_MS);
  return seen ? (seen.spent.get(workflow) ?? null) : UNCONFIRMED;
}

/** Whether this is a session in the terminal that keeps a transcript. */
function hasRecord({ transcript_path }: HookEvent): boolean {
  return process.env.CLAUDE_CODE_ENTRYPOINT === "cli" && existsSync(transcript_path);
}

function whenWritten(event: HookEvent, isWritten: (seen: Approvals) => boolean, patienceMs: number) {
  const look = () => [approvalsIn(readIfPresent(event.transcript_path) ?? "")].find(isWritten);
  return poll(look, POLL_MS, patienceMs);
}

function approvalsIn(transcript: string): Approvals {
  const seen: Approvals = { spent: new Map(), unspent: null, open: new Map() };
  for (const entry of transcript.split("\n").map((line) => line.includes('"tool_use') && tryJson(line))) {
    for (const made of eventsLike(call, spoken.safeParse(entry).data?.message.content ?? []))
      seen.open.set(made.id, made);

    const [outcome] = eventsLike(result, answered.safeParse(entry).data?.message.content ?? []);
    const made = outcome && seen.open.get(outcome.tool_use_id);
    if (!made) continue;
    seen.open.delete(made.id);
    if (made.name === "Bash" && argumentsToApprove(made.input.command) !== undefined) seen.unspent = receiptIn(entry);
    const workflow = made.name === "Workflow" && launched.safeParse(entry).data?.toolUseResult.runId;
    if (workflow) {
      seen.spent.set(workflow, runsOwnScript(made.input) ? seen.unspent : seen.unspent && UNCONFIRMED);
      seen.unspent = null;
    }
  }
  return seen;
}

function receiptIn(entry: unknown): string | null {
  const receipt = saidYes.safeParse(entry).data?.toolUseResult.stdout.trim();
  return receipt ?? (printedReceipt.safeParse(entry).success ? UNCONFIRMED : null);
}
