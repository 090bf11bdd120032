import type { ReplyShape } from "../replies/model-reply.ts";
import type { AgentCall } from "./types.ts";

export function mayEdit({ request }: AgentCall): boolean {
  return request.role === "fix" || request.role === "finalize";
}

export function replyShapeOf({ request, spec }: AgentCall): ReplyShape {
  return request.role === "review" && spec.kind === "skill" ? "delegating-review" : request.role;
}
