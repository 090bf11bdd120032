import { json } from "node:stream/consumers";
import { mayBeOurs } from "../claude-code/workflow/is-ours.ts";
import { startDetached } from "../system/process/detached.ts";

const event = await json(process.stdin).catch(() => null);
if (!process.env.CODE_IMPROVER_CHILD && mayBeOurs(event)) {
  if (event.hook_event_name === "SessionEnd") {
    // The host gives this hook about a second, which on a busy machine is too little to load the engine.
    startDetached("worker.js", ["end-session", String(event.cwd), String(event.session_id)], String(event.cwd));
  } else {
    const { handleEvent } = await import("../claude-code/workflow/handle-event.ts");
    const output = await handleEvent(event);
    if (output) process.stdout.write(JSON.stringify(output));
  }
}
