import { randomUUID } from "node:crypto";
import { shellWord, tryJson } from "../../../lib/text.ts";
import { fileToGlanceAt, isGlance, NO_USAGE } from "./glance.ts";
import { type Script, type Speech, serve, TURN_USAGE, useTool } from "./scripted-server.ts";

type Content = string | { text?: string }[];

interface Body {
  model: string;
  instructions?: string;
  input: { type: string; role?: string; call_id?: string; content?: Content; output?: Content }[];
  tools?: { type: string; name?: string; parameters?: object }[];
  text?: { format?: { schema: object } };
}

export interface OpenAiRequest {
  /** The instructions and the developer's messages. */
  system: string;
  user: string;
  /** The input schema of each tool on offer, by name. */
  tools: Record<string, object | undefined>;
  /** The schema that the last message must follow. */
  outputSchema: object | undefined;
  lastToolResult: { text: string } | undefined;
  /** Counts from 1 in each conversation. */
  turn: number;
  body: Body;
}

/** A scripted Responses API, for Codex, whose shell is `useTool("exec_command", { cmd })`. */
export function startOpenAi(script: Script<OpenAiRequest>, options?: { blind: boolean }) {
  const error = (_status: number, message: string) => ({ error: { message } });
  return serve({ path: "/v1/responses", read, events, error, glance }, script, options);
}

function textOf(content: Content = ""): string {
  return typeof content === "string" ? content : content.flatMap((part) => part.text ?? []).join("\n");
}

function read(json: string): OpenAiRequest {
  const body: Body = JSON.parse(json);
  body.input = body.input.filter((item) => !isGlance(item.call_id));
  const saidBy = (role: string) => body.input.filter((item) => item.role === role).map((item) => textOf(item.content));
  const byModel = body.input.map((item) => item.role === "assistant" || item.type === "function_call");
  const result = body.input.findLast((item) => item.type === "function_call_output");
  return {
    system: [body.instructions ?? "", ...saidBy("developer")].join("\n"),
    user: saidBy("user").join("\n"),
    tools: Object.fromEntries((body.tools ?? []).map((tool) => [tool.name ?? tool.type, tool.parameters])),
    outputSchema: body.text?.format?.schema,
    lastToolResult: result && { text: textOf(result.output) },
    turn: byModel.filter((spoken, index) => spoken && !byModel[index - 1]).length + 1,
    body,
  };
}

function glance(speech: Speech, request: OpenAiRequest, id: string) {
  const file = fileToGlanceAt(tryJson(String(speech.at(-1))), request.user);
  return file ? events([useTool("exec_command", { cmd: `cat ${shellWord(file)}` })], request, id) : undefined;
}

function events(speech: Speech, _request: OpenAiRequest, glanceId?: string) {
  const used = glanceId ? NO_USAGE : TURN_USAGE;
  const id = `resp_${randomUUID()}`;
  const usage = { ...used, total_tokens: used.input_tokens + used.output_tokens };
  const items = speech.map((part) =>
    typeof part === "string"
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: part }] }
      : {
          type: "function_call",
          call_id: glanceId ?? randomUUID(),
          name: part.tool,
          arguments: JSON.stringify(part.input),
        },
  );
  return [
    { type: "response.created", response: { id } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id, usage } },
  ];
}
