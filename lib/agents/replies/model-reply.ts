import type { AgentReply } from "../../engine/state/replies.ts";
import { filledText, record, text } from "./fields.ts";
import type { ReplyShape } from "./json-schema.ts";
import { readFinalize, readFix, readReview, readSpecialists, readUnable } from "./normalise.ts";
import { orBadReply, parseOrRefuse, refuseOversize } from "./refusal.ts";

export { emptyReply, type ReplyShape, replyJsonSchema } from "./json-schema.ts";

/** Never throws. The message of a "bad-reply" tells the model what to repair. */
export function readModelReply(shape: ReplyShape, value: unknown, root: string): AgentReply {
  return orBadReply(() => {
    refuseOversize(value);
    return readUnable(value) ?? readShape(shape, value, root);
  });
}

function readShape(shape: ReplyShape, value: unknown, root: string): AgentReply {
  switch (shape) {
    case "review":
      return readReview(value, "model", root);
    case "delegating-review":
      return { ...readReview(value, "model", root), specialists: readSpecialists(value) };
    case "fix":
      return readFix(value, root);
    case "specialist":
      return { kind: "specialist", ...parseOrRefuse(record({ report: filledText }), value) };
    case "finalize":
      parseOrRefuse(record({ summary: text }), value);
      return readFinalize(value, root);
  }
}
