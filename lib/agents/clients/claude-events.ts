import * as z from "zod";
import type { Usage } from "../../engine/state/replies.ts";
import type { ToolCall } from "../types.ts";
import { eventsLike } from "./client-process.ts";

const count = z.number().catch(0);

const initEvent = z.object({ subtype: z.literal("init"), slash_commands: z.array(z.string()) });

const resultEvent = z.object({
  type: z.literal("result"),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.string().catch(""),
  errors: z.array(z.string()).catch([]),
  structured_output: z.unknown().optional(),
  api_error_status: z.number().nullable().catch(null),
  total_cost_usd: z.number().nullable().catch(null),
  modelUsage: z
    .record(
      z.string(),
      z.object({
        inputTokens: count,
        outputTokens: count,
        cacheReadInputTokens: count,
        cacheCreationInputTokens: count,
      }),
    )
    .nullable()
    .catch(null),
});
export type ClaudeResult = z.infer<typeof resultEvent>;

const usageEvent = z.object({
  type: z.literal("assistant"),
  message: z.object({
    id: z.string(),
    usage: z.object({
      input_tokens: count,
      output_tokens: count,
      cache_read_input_tokens: count,
      cache_creation_input_tokens: count,
    }),
  }),
});

const name = z.string().nullable().catch(null);
const errorEvent = z.object({
  type: z.literal("assistant"),
  error: z.string(),
  api_error: name,
  message: z.object({ stop_reason: name }),
});

const messageEvent = z.object({ message: z.object({ content: z.array(z.unknown()) }) });
const toolUse = z.object({ id: z.string(), name: z.string(), input: z.record(z.string(), z.unknown()) });
const toolResult = z.object({
  tool_use_id: z.string(),
  is_error: z.boolean().catch(false),
  content: z
    .union([z.string(), z.array(z.object({ text: z.string().catch("") }))])
    .transform((content) => (typeof content === "string" ? content : content.map(({ text }) => text).join("\n")))
    .catch(""),
});

export interface ToolUse {
  name: string;
  input: Record<string, unknown>;
  /** Undefined if the client stopped before it ran the tool. */
  result: z.infer<typeof toolResult> | undefined;
}

export function resultIn(events: unknown[]): ClaudeResult | undefined {
  return eventsLike(resultEvent, events).at(-1);
}

/** The client's name for the last error, in its events or in a transcript. */
export function errorKindIn(events: unknown[]): string | null {
  const last = eventsLike(errorEvent, events).at(-1);
  if (last?.message.stop_reason === "refusal") return "refusal";
  return (last?.error === "unknown" ? last.api_error : last?.error) ?? null;
}

export function skillsIn(events: unknown[]): string[] {
  return eventsLike(initEvent, events).flatMap((event) => event.slash_commands);
}

export function usesOf(tool: string, events: unknown[]): ToolUse[] {
  return usesIn(events).filter((use) => use.name === tool);
}

function usesIn(events: unknown[]): ToolUse[] {
  const blocks = eventsLike(messageEvent, events).flatMap((event) => event.message.content);
  const results = eventsLike(toolResult, blocks);
  return eventsLike(toolUse, blocks).map(({ id, ...use }) => ({
    ...use,
    result: results.find((result) => result.tool_use_id === id),
  }));
}

/** The calls that have their result, the reply aside, in the client's events or in a transcript. */
export function toolCallsIn(events: unknown[]): ToolCall[] {
  return usesIn(events).flatMap(({ name: tool, input, result }) => {
    if (!result || tool === "StructuredOutput") return [];
    const opens = tool === "Read" || tool === "Grep" ? String(input.file_path ?? input.path ?? ".") : undefined;
    return { output: result.content, failed: result.is_error, opens };
  });
}

/** Cached tokens count too, as they do in Codex's figure. */
export function usageIn(events: unknown[]): Usage {
  const result = resultIn(events);
  const cost_usd = result?.total_cost_usd ?? null;
  if (result?.modelUsage) return { tokens: total(Object.values(result.modelUsage)), cost_usd };
  // A client that was stopped gives no total, so its messages are added up. One message may span several events.
  const messages = new Map(eventsLike(usageEvent, events).map(({ message }) => [message.id, message.usage]));
  return { tokens: messages.size > 0 ? total([...messages.values()]) : null, cost_usd };
}

function total(usages: Record<string, number>[]): number {
  return usages.flatMap((usage) => Object.values(usage)).reduce((sum, tokens) => sum + tokens, 0);
}
