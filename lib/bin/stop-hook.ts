import { json } from "node:stream/consumers";

try {
  if (!process.env.CODE_IMPROVER_CHILD) {
    const { onStop } = await import("../claude-code/conversation/on-stop.ts");
    const output = await onStop(await json(process.stdin));
    if (output) process.stdout.write(JSON.stringify(output));
  }
} catch {
  // The hook fails open: with no output, the turn ends.
}
