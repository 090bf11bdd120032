import { randomUUID } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { fileToGlanceAt, isGlance, NO_USAGE } from "./glance.ts";
import { type Script, type Speech, serve, TURN_USAGE, useTool } from "./scripted-server.ts";

interface Block {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  tool_use_id?: string;
  is_error?: boolean;
  content?: Content;
}
type Content = string | Block[];

interface Body {
  model: string;
  system?: Content;
  messages: { role: string; content: Content }[];
  tools?: { name: string; input_schema: object }[];
}

export interface ToolResult {
  tool: string;
  text: string;
  isError: boolean;
}

export interface AnthropicRequest {
  system: string;
  /** All that the model has been told in this conversation, tool results aside. */
  user: string;
  /** The part of `user` that came after the model last spoke. */
  lastUser: string;
  /** The input schema of each tool on offer, by name. */
  tools: Record<string, object>;
  toolResults: ToolResult[];
  lastToolResult: ToolResult | undefined;
  /** Counts from 1 in each conversation. */
  turn: number;
  /** Undefined in the main conversation. */
  agentId: string | undefined;
  body: Body;
}

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

/** A scripted Messages API, for Claude Code. */
export function startAnthropic(script: Script<AnthropicRequest>, options?: { blind: boolean }) {
  const error = (status: number, message: string) => ({
    type: "error",
    error: { type: ERROR_TYPES[status] ?? "api_error", message },
  });
  return serve({ path: "/v1/messages", read, events, error, glance }, script, options);
}

function blocksOf(content: Content = []): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

function textOf(content: Content | undefined): string {
  return blocksOf(content)
    .flatMap((block) => block.text ?? [])
    .join("\n");
}

function toldIn(messages: Body["messages"]): string {
  return textOf(messages.filter(({ role }) => role !== "assistant").flatMap(({ content }) => blocksOf(content)));
}

function read(json: string, headers: IncomingHttpHeaders): AnthropicRequest {
  const body: Body = JSON.parse(json);
  const isOfGlance = (block: Block) => isGlance(block.id ?? block.tool_use_id);
  const messages = body.messages.filter(({ content }) => !blocksOf(content).some(isOfGlance));
  const blocks = messages.flatMap(({ content }) => blocksOf(content));
  const toolResults = blocks
    .filter(({ type }) => type === "tool_result")
    .map((result) => ({
      tool: blocks.find(({ id }) => id === result.tool_use_id)?.name ?? "",
      text: textOf(result.content),
      isError: result.is_error === true,
    }));
  return {
    system: textOf(body.system),
    user: toldIn(messages),
    lastUser: toldIn(messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1)),
    tools: Object.fromEntries((body.tools ?? []).map((tool) => [tool.name, tool.input_schema])),
    toolResults,
    lastToolResult: toolResults.at(-1),
    turn: messages.filter(({ role }) => role === "assistant").length + 1,
    agentId: headers["x-claude-code-agent-id"]?.toString(),
    body,
  };
}

function glance(speech: Speech, request: AnthropicRequest, id: string) {
  const reply = speech.find((part) => typeof part !== "string" && part.tool === "StructuredOutput");
  const file_path = typeof reply === "object" && fileToGlanceAt(reply.input, request.user);
  return file_path ? events([useTool("Read", { file_path })], request, id) : undefined;
}

function events(speech: Speech, request: AnthropicRequest, glanceId?: string) {
  const usage = glanceId ? NO_USAGE : TURN_USAGE;
  const message = { id: newId("msg"), type: "message", role: "assistant", model: request.body.model, content: [] };
  const stop_reason = speech.every((part) => typeof part === "string") ? "end_turn" : "tool_use";
  return [
    { type: "message_start", message: { ...message, usage: { ...usage, output_tokens: 0 } } },
    ...speech.flatMap((part, index) => {
      const [content_block, delta] =
        typeof part === "string"
          ? [
              { type: "text", text: "" },
              { type: "text_delta", text: part },
            ]
          : [
              { type: "tool_use", id: glanceId ?? newId("toolu"), name: part.tool, input: {} },
              { type: "input_json_delta", partial_json: JSON.stringify(part.input) },
            ];
      return [
        { type: "content_block_start", index, content_block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ];
    }),
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
}

function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll("-", "")}`;
}
