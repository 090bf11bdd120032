import { join } from "node:path";
import { writeInside } from "../../system/inside.ts";
import { instructionsFor } from "./instructions.ts";
import type { Conversation } from "./marker.ts";
import { runnersFolder } from "./runner-files.ts";

/** Claude Code shows the user all that a Stop hook tells the model, so that is one line, and the rest is in a file. */
export async function pointerToInstructions(conversation: Conversation): Promise<string> {
  const { ledger } = conversation;
  const text = await instructionsFor(conversation);
  const path = join(runnersFolder(ledger), `step-${ledger.revision}.md`);
  writeInside(ledger.run.repo_root, path, `${text}\n`);
  return `${text.slice("# ".length, text.indexOf("\n"))}. Read and follow ${path}`;
}
