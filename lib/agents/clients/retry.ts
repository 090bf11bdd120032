import pRetry from "p-retry";
import { failure, UNKNOWN_USAGE, type Usage } from "../../engine/state/replies.ts";
import type { AgentCall, AgentOutcome } from "../types.ts";

const BACKOFF = { retries: 2, minTimeout: 1000, factor: 2 };
/** An outage that took longer than this to report has been through the client's own minutes of retries. */
const QUICK_FAILURE_MS = 30_000;

/** Tries again after an outage. The attempts share the call's time and cost, and their usage is added up. */
export async function withRetries(
  call: AgentCall,
  attempt: (call: AgentCall) => Promise<AgentOutcome>,
): Promise<AgentOutcome> {
  const start = Date.now();
  const outage = new Error("The vendor is down.");
  let reply: AgentOutcome["reply"] = failure("failed", "The call was cancelled.");
  let usage = UNKNOWN_USAGE;
  let toolCalls: AgentOutcome["toolCalls"];

  const once = async () => {
    const costLeftUsd = call.costLeftUsd === null ? null : call.costLeftUsd - (usage.cost_usd ?? 0);
    if (costLeftUsd !== null && costLeftUsd <= 0) {
      reply = failure("budget", "The cost cap is used up. Raise it and run again.");
      return;
    }
    const outcome = await attempt({ ...call, costLeftUsd, timeoutMs: call.timeoutMs - (Date.now() - start) });
    ({ reply, toolCalls } = outcome);
    usage = addUsage(usage, outcome.usage);
    if (reply.kind === "failure" && reply.cause === "outage") throw outage;
  };
  const shouldRetry = ({ error }: { error: Error }) =>
    error === outage && Date.now() - start < Math.min(QUICK_FAILURE_MS, call.timeoutMs / 2);

  await pRetry(once, { ...BACKOFF, shouldRetry, signal: call.signal }).catch((error: unknown) => {
    if (error !== outage && !call.signal?.aborted) throw error;
  });
  return { reply, usage, toolCalls };
}

function addUsage(first: Usage, second: Usage): Usage {
  const add = (a: number | null, b: number | null) => (a === null && b === null ? null : (a ?? 0) + (b ?? 0));
  return { tokens: add(first.tokens, second.tokens), cost_usd: add(first.cost_usd, second.cost_usd) };
}
