// What the workflow's script and the hook say to each other. The script's bundle holds this file, so it has no I/O.
import type { Result } from "../../engine/state/result.ts";
import { isMapping, tryJson } from "../../text.ts";
import type { RelayRequest } from "./relay-request.ts";

export const WORKFLOW_NAME = "code-improver:improve";
export const RELAY = "code-improver:relay";
export const OWN_REVIEWER = "code-improver:reviewer";
export const SKILL_RUNNER = "code-improver:skill-runner";

/** The keys by which the hook knows a reply for its own: a relay's request, or a task's ticket. */
export const RELAY_KEY = "code_improver_errand";
export const TICKET_KEY = "code_improver_ticket";
/** The hook answers under this key. No prompt or schema holds it, so a model's own words never do. */
export const MARKER = "code_improver_hook_answered";

export type Stage = "review" | "fix" | "finalize";

/** A task that Claude Code runs as an agent of its own. */
export interface HostTask {
  ticket: string;
  stage: Stage;
  /** The heading under which /workflows lists it. */
  phase: string;
  label: string;
  prompt: string;
  schema: object;
  /** Absent for the host's general agent. */
  agentType?: string;
  model?: string;
  effort?: string;
  timeoutMs: number;
}

/** The run as the hook left it. With neither a task nor a result, work is still going on outside the host. */
export interface Answer {
  /** Null if there is no run to speak of, and then the result is a halt. */
  run: { id: string; secret: string; revision: number; patienceMs: number } | null;
  /** All of the run's progress lines so far. */
  progress: string[];
  tasks: HostTask[];
  result: Result | null;
}

/** Arguments that arrived as a JSON string are the same as the object. Any other text stays as it is. */
export function decodeArgs(args: unknown): unknown {
  if (typeof args !== "string") return args ?? {};
  const decoded = tryJson(args.trim());
  return isMapping(decoded) || typeof decoded === "string" ? decodeArgs(decoded) : args;
}

export function beginRequest(args: unknown): RelayRequest {
  return { kind: "begin", args: decodeArgs(args) };
}

/** FNV-1a of a JSON value, whatever the order of its keys. It catches a model's slip in copying, and no more. */
export function checksum(value: unknown): string {
  const sorted = (_key: string, item: unknown) =>
    isMapping(item) ? Object.fromEntries(Object.entries(item).sort(([one], [other]) => (one < other ? -1 : 1))) : item;
  let hash = 0x811c9dc5;
  for (const character of JSON.stringify(value, sorted)) {
    hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
  }
  return `sum-${(hash >>> 0).toString(16)}`;
}

/** The hook sees a reply before the host has validated it, hence the checksum beside the `const`. */
export function relaySchema(request: RelayRequest): object {
  return {
    type: "object",
    properties: {
      [RELAY_KEY]: { type: "object", const: request },
      checksum: { type: "string", const: checksum(request) },
    },
    required: [RELAY_KEY, "checksum"],
  };
}
