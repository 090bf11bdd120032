import { RELAY, relaySchema } from "../lib/claude-code/workflow/protocol.ts";
import type { RelayRequest } from "../lib/claude-code/workflow/relay-request.ts";
import { clip, oneLine } from "../lib/text.ts";
import { agentsOnOffer } from "./agents.ts";
import { host, wordsOf } from "./host.ts";

const PROMPT = "Call StructuredOutput with each property set to its `const` in the schema.";
const PAUSE_MS = 60_000;

const LABELS: Record<RelayRequest["kind"], string> = {
  begin: "starting the run",
  wait: "waiting for work outside Claude Code",
  fail: "recording a failure",
  unheard: "ending the run",
};

/** Unset while the model that agents/relay.md names will do. */
let model: "inherit" | undefined;

/** Takes a request to the hook. What stopped an agent may stop the relay too, so it tries for as long as it may wait. */
export async function sendRequest(
  request: RelayRequest,
  patienceMs: number,
): Promise<{ reply: unknown } | { lost: string }> {
  try {
    for (let left = patienceMs; ; left -= PAUSE_MS) {
      const reply = await askRelay(request);
      if (reply !== null) return { reply };
      if (left <= 0)
        return { lost: "Claude Code got no answer from the model. Check the login, the quota and the network." };
      await new Promise((resolve) => setTimeout(resolve, Math.min(left, PAUSE_MS)));
    }
  } catch (error) {
    // Without the relay agent the plugin is not loaded, and neither is its hook.
    return agentsOnOffer(error) ? { reply: null } : { lost: clip(oneLine(wordsOf(error)), 400) };
  }
}

/** A gateway or an organisation may not offer the relay's small model. The session's own has just launched us. */
async function askRelay(request: RelayRequest): Promise<unknown> {
  const options = { schema: relaySchema(request), agentType: RELAY, label: LABELS[request.kind], model };
  const reply = await host.agent(PROMPT, options);
  if (reply !== null || request.kind !== "begin" || model) return reply;
  model = "inherit";
  return askRelay(request);
}
