import type { AgentReply } from "../../engine/state/replies.ts";
import { filledText, record, text } from "./fields.ts";
import type { ReplyShape } from "./json-schema.ts";
import { readFinalize, readFix, readReview, readSpecialists, readUnable } from "./normalise.ts";
import { orBadReply, parseOrRefuse, refuseOversize } from "./refusal.ts";

export { emptyReply, type ReplyShape, replyJsonSchema } from "./json-schema.ts";

const READERS: Record<ReplyShape, (value: unknown, root: string) => AgentReply> = {
  review: (value, root) => readReview(value, "model", root),
  "delegating-review": (value, root) => ({ ...readReview(value, "model", root), specialists: readSpecialists(value) }),
  fix: readFix,
  specialist: (value) => ({ kind: "specialist", ...parseOrRefuse(record({ report: filledText }), value) }),
  finalize(value, root) {
    parseOrRefuse(record({ summary: text }), value);
    return readFinalize(value, root);
  },
};

/** Never throws. The message of a "bad-reply" tells the model what to repair. */
export function readModelReply(shape: ReplyShape, value: unknown, root: string): AgentReply {
  return orBadReply(() => {
    refuseOversize(value);
    return readUnable(value) ?? READERS[shape](value, root);
  });
}
