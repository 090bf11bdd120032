import type { AgentSpec } from "../engine/state/agent-spec.ts";
import type { ReplyShape } from "./replies/model-reply.ts";
import type { AgentCall, AgentRequest } from "./types.ts";

export function mayEdit({ request }: AgentCall): boolean {
  return request.role === "fix" || request.role === "finalize";
}

export function shapeFor(role: AgentRequest["role"], spec: AgentSpec): ReplyShape {
  return role === "review" && spec.kind === "skill" ? "delegating-review" : role;
}

export function replyShapeOf({ request, spec }: AgentCall): ReplyShape {
  return shapeFor(request.role, spec);
}
