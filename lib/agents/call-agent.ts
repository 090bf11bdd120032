import { formatSpec } from "../engine/state/agent-spec.ts";
import { failure, UNKNOWN_USAGE } from "../engine/state/replies.ts";
import { messageOf } from "../errors.ts";
import { callClaude } from "./clients/claude.ts";
import { callCodex } from "./clients/codex.ts";
import { callCommand } from "./clients/command.ts";
import { withRetries } from "./clients/retry.ts";
import { installHint } from "./names.ts";
import type { AgentCall, AgentOutcome } from "./types.ts";

/** Runs one agent to its end. Never throws: whatever goes wrong is a failure with its cause. */
export async function callAgent(call: AgentCall): Promise<AgentOutcome> {
  try {
    return await dispatch(call);
  } catch (error) {
    const message = `${formatSpec(call.spec)} could not be called: ${messageOf(error)}`;
    return { reply: failure("failed", message), usage: UNKNOWN_USAGE };
  }
}

async function dispatch(call: AgentCall): Promise<AgentOutcome> {
  const { spec } = call;
  switch (spec.kind) {
    case "claude":
    case "agent":
    case "skill":
      return withRetries(call, (attempt) => callClaude(spec, attempt));
    case "codex":
      return withRetries(call, (attempt) => callCodex(spec, attempt));
    case "command":
      return callCommand(spec.command, call);
    case "conversation":
      return {
        reply: failure("unavailable", `There is no conversation here. ${installHint(spec)}`),
        usage: UNKNOWN_USAGE,
      };
  }
}
