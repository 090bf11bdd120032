import { dirname } from "node:path";
import * as z from "zod";
import type { Ledger } from "../../engine/state/ledger.ts";
import { addressOfTicket, type LedgerAddress } from "../../store/ledger-address.ts";
import { homeRepository } from "../../store/locate.ts";
import { readAll, readStored } from "../../store/read.ts";
import type { Repository } from "../../system/snapshots/types.ts";
import { type Answer, MARKER } from "./protocol.ts";

const fields = z.record(z.string(), z.unknown()).catch({});

/** What Claude Code gives a hook on stdin. */
export const eventSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  cwd: z.string(),
  transcript_path: z.string().catch(""),
  agent_id: z.string().catch(""),
  agent_type: z.string().catch(""),
  permission_mode: z.string().catch(""),
  permission_suggestions: z.array(z.unknown()).catch([]),
  tool_name: z.string().catch(""),
  tool_use_id: z.string().catch(""),
  tool_input: fields,
  tool_response: fields,
});
export type HookEvent = z.infer<typeof eventSchema>;

export interface Found {
  address: LedgerAddress;
  ledger: Ledger;
}

/** `reply` has to satisfy the agent's schema, since the host validates what the hook puts in its place. */
export function answerWith(reply: object, answer: Answer): object {
  const updatedInput = { ...reply, [MARKER]: answer };
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow", updatedInput } };
}

/** The user's own rules that deny or ask still win. */
export function allow(): object {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow" } };
}

/** The model is given the reason and tries again. */
export function deny(permissionDecisionReason: string): object {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason } };
}

/** Where the session is, and where it began: it may have left the project altogether. */
export function sessionFolders(cwd: string): Set<string> {
  return new Set([cwd, process.env.CLAUDE_PROJECT_DIR || cwd]);
}

/** Nearest first, since an agent may have changed to a nested repository. */
export async function* repositoriesAround({ cwd }: Pick<HookEvent, "cwd">): AsyncGenerator<Repository> {
  const seen = new Set<string>();
  const around = (folder: string) => homeRepository(folder).catch(() => null);
  for (const folder of sessionFolders(cwd)) {
    for (let at = await around(folder); at && !seen.has(at.root); at = await around(dirname(at.root))) {
      seen.add(at.root);
      yield at;
    }
  }
}

/** Null for a run that has been superseded or deleted. */
export async function findRun(event: Pick<HookEvent, "cwd">, runId: string): Promise<Found | null> {
  for await (const repository of repositoriesAround(event)) {
    const address = addressOfTicket(repository, runId);
    const stored = address && readStored(address);
    if (stored?.ledger.run.id === runId) return stored;
  }
  return null;
}

/** The workflow runs of the event's session that have no result yet. */
export async function liveRunsOf(event: Pick<HookEvent, "cwd" | "session_id">): Promise<Found[]> {
  const found: Found[] = [];
  for await (const repository of repositoriesAround(event)) found.push(...readAll(repository).stored);
  return found.filter(
    ({ ledger: { run, result } }) => !result && run.driver === "workflow" && run.owner.session === event.session_id,
  );
}
