// A hook is never told how a prompt was answered, and anyone can run a hook. So no Yes is stored: it is read, each
// time that it matters, from the record that the host keeps of the session.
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

const blocks = z.array(z.unknown());
const spoken = z.object({ type: z.literal("assistant"), message: z.object({ content: blocks }) });
const call = z.object({ id: z.string(), name: z.string(), input: z.record(z.string(), z.unknown()) });
const answered = z.object({ type: z.literal("user"), message: z.object({ content: blocks }) });
const result = z.object({ tool_use_id: z.string() });
const launched = z.object({ toolUseResult: z.object({ runId: z.string() }) });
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

/** Only a session in the terminal has a user who is shown the hook's words. */
export function canAsk({ permission_mode }: HookEvent): boolean {
  return process.env.CLAUDE_CODE_ENTRYPOINT === "cli" && permission_mode !== "dontAsk";
}

/** The receipt that the launch in this event would use up. */
export async function receiptForLaunch(event: HookEvent): Promise<string | null> {
  if (!runsOwnScript(event.tool_input)) return null;
  const isWritten = ({ open }: Approvals) => open.has(event.tool_use_id);
  return (await whenWritten(event, isWritten))?.unspent ?? null;
}

/** The receipt that the launch of this workflow used up. */
export async function receiptOfWorkflow(event: HookEvent, workflow: string): Promise<string | null> {
  return (await whenWritten(event, ({ spent }) => spent.has(workflow)))?.spent.get(workflow) ?? null;
}

async function whenWritten(event: HookEvent, isWritten: (seen: Approvals) => boolean): Promise<Approvals | undefined> {
  if (process.env.CLAUDE_CODE_ENTRYPOINT !== "cli" || readIfPresent(event.transcript_path) === null) return undefined;
  const look = () => [approvalsIn(readIfPresent(event.transcript_path) ?? "")].find(isWritten);
  return poll(look, POLL_MS, FLUSH_MS);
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
    if (made.name === "Bash" && argumentsToApprove(made.input.command) !== undefined)
      seen.unspent = saidYes.safeParse(entry).data?.toolUseResult.stdout.trim() ?? null;
    const workflow = made.name === "Workflow" && launched.safeParse(entry).data?.toolUseResult.runId;
    if (workflow) {
      seen.spent.set(workflow, runsOwnScript(made.input) ? seen.unspent : null);
      seen.unspent = null;
    }
  }
  return seen;
}
