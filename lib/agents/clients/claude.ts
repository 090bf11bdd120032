import { type AgentReply, type Failure, failure } from "../../engine/state/replies.ts";
import { paragraphs } from "../../text.ts";
import { deniedByClaude, withDenied } from "../denied-edits.ts";
import { installHint, matchName } from "../names.ts";
import { ownChecksSection } from "../prompts/own-checks.ts";
import { readModelReply } from "../replies/model-reply.ts";
import { replyShapeOf } from "../roles.ts";
import type { AgentCall, AgentOutcome, Client } from "../types.ts";
import { CLAUDE_CODE, claudeArgs, runnableChecks } from "./claude-args.ts";
import { type ClaudeResult, errorKindIn, resultIn, skillsIn, toolCallsIn, usageIn, usesOf } from "./claude-events.ts";
import { type ClientRun, crashOf, quote, runClient } from "./client-process.ts";
import { referenceRules } from "./reference-files.ts";
import { vendorFailure } from "./vendor-failure.ts";

export const claude: Client = {
  takes: "model",
  call: callClaude,
  program: CLAUDE_CODE,
  onHost: true,
  loads: "CLAUDE.md",
  splits: "by-default",
  needsApproval: false,
};
export const agent: Client = { ...claude, takes: "name", splits: undefined };
export const skill = agent;

/** One run of `claude -p`. */
async function callClaude(call: AgentCall): Promise<AgentOutcome> {
  const readRules = call.spec.name ? await referenceRules(call.spec.name, call) : [];
  const run = await runClient(CLAUDE_CODE, claudeArgs(call, readRules), {
    cwd: call.root,
    // As plain text: with stream-json input, an unknown agent is silently replaced by the default one.
    input: paragraphs([call.request.prompt, ownChecksSection(runnableChecks(call))]),
    env: envOf(call),
    timeoutMs: call.timeoutMs,
    signal: call.signal,
    onSpawn: call.onSpawn,
  });
  return {
    reply: withDenied(run.interruption ?? replyOf(call, run), deniedByClaude(run.events), call.root),
    usage: usageIn(run.events),
    toolCalls: toolCallsIn(run.events),
  };
}

function envOf(call: AgentCall): Record<string, string | undefined> {
  const mentionsPath = /(?<![\w@])@[^\s@]/.test(call.request.prompt);
  return {
    // The variable would win over the flag.
    ...(call.spec.effort && { CLAUDE_CODE_EFFORT_LEVEL: undefined }),
    // An `@path` in quoted text would attach that file, from anywhere on the disk. Only when it is needed, since
    // this also withholds the CLAUDE.md files of subfolders.
    ...((call.untrusted || mentionsPath) && { CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" }),
  };
}

function replyOf(call: AgentCall, run: ClientRun): AgentReply {
  const { kind, name } = call.spec;
  const result = resultIn(run.events);
  if (!result) {
    return /--agent .* not found/.test(run.stderr)
      ? failure(
          "unavailable",
          `Claude Code said: ${quote(run.stderr)} ${name ? installHint({ kind, name }) : CLAUDE_CODE.install}`,
        )
      : crashOf(CLAUDE_CODE, run);
  }
  const read = (value: unknown) => readModelReply(replyShapeOf(call), value, call.root);
  const skipped = kind === "skill" && name ? skillFailure(name, run.events) : undefined;

  if (result.subtype === "error_max_budget_usd") {
    // The client drops the reply that crosses the cap, though it has been paid for.
    const paid = read(usesOf("StructuredOutput", run.events).at(-1)?.input);
    return paid.kind === "failure" || skipped ? errorOf(result, run.events) : paid;
  }
  if (result.is_error) return errorOf(result, run.events);
  if (skipped) return skipped;
  if (result.structured_output !== undefined) return read(result.structured_output);
  return failure("bad-reply", `The model gave no structured output. It said: ${quote(result.result || "nothing")}`);
}

function errorOf(result: ClaudeResult, events: unknown[]): Failure {
  const words = result.errors.join(" ") || result.result || result.subtype;
  switch (result.subtype) {
    case "error_max_budget_usd":
      return failure("budget", `Claude Code said: ${quote(words)} Raise the cost cap and run again.`);
    case "error_max_structured_output_retries":
      return failure("bad-reply", `Claude Code said: ${quote(words)}`);
    default:
      return vendorFailure(CLAUDE_CODE, words, { status: result.api_error_status, kind: errorKindIn(events) });
  }
}

/** A model that cannot find a skill, or does not bother, improvises one; only the events tell. */
function skillFailure(name: string, events: unknown[]): Failure | undefined {
  const installed = skillsIn(events);
  const fullName = (given: string) => matchName(given, installed).join() || given;
  const tries = usesOf("Skill", events).filter(({ input }) => fullName(String(input.skill)) === fullName(name));
  if (tries.some(({ result }) => result && !result.is_error)) return undefined;

  if (matchName(name, installed).length === 0) {
    return failure("unavailable", `The skill ${name} is not installed. ${installHint({ kind: "skill", name })}`);
  }
  const refusal = tries.at(-1)?.result?.content.replace(/<\/?tool_use_error>/g, "");
  return refusal
    ? failure("unavailable", `Claude Code could not run the skill ${name}: ${quote(refusal)} Mend it, or name another.`)
    : failure("bad-reply", `The skill ${name} was never invoked. Invoke it with the Skill tool, then follow it.`);
}
