import { json } from "node:stream/consumers";
import { mayBeOurs } from "../hooks/is-ours.ts";

const event = await json(process.stdin).catch(() => null);
if (!process.env.CODE_IMPROVER_CHILD && mayBeOurs(event)) {
  const { handleEvent } = await import("../hooks/handle-event.ts");
  const output = await handleEvent(event);
  if (output) process.stdout.write(JSON.stringify(output));
}
