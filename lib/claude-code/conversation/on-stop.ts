import * as z from "zod";
import type { Result } from "../../engine/state/result.ts";
import { headline } from "../../engine/wording.ts";
import { messageOf } from "../../errors.ts";
import { appendLog } from "../../store/save.ts";
import { clip, oneLine, printable } from "../../text.ts";
import { letGo, wrapUp } from "./ending.ts";
import { handIn } from "./hand-in.ts";
import { howToGoOn } from "./instructions.ts";
import {
  type Conversation,
  conversationIn,
  type Marker,
  readMarker,
  removeMarker,
  rootsAbove,
  sessionSchema,
  writeMarker,
} from "./marker.ts";
import { pointerToInstructions } from "./step-file.ts";
import { hasWorker, reviewFromHook } from "./worker.ts";

const MOST_CONTINUATIONS = 3;

const eventSchema = z.object({
  hook_event_name: z.literal("Stop").optional(),
  session_id: sessionSchema,
  cwd: z.string().optional(),
});

/** `systemMessage` is shown to the user and lets the turn end. `additionalContext` continues it. */
type StopOutput =
  { systemMessage: string } | { hookSpecificOutput: { hookEventName: "Stop"; additionalContext: string } };

interface Turn extends Conversation {
  root: string;
  session: string;
  marker: Marker;
}

/** Null lets the turn end in silence. */
export async function onStop(input: unknown): Promise<StopOutput | null> {
  const event = eventSchema.safeParse(input).data;
  if (!event) return null;
  const session = event.session_id;
  for (const folder of rootsAbove(event.cwd ?? process.cwd())) {
    const marker = readMarker(folder, session);
    if (!marker) continue;
    try {
      const found = await conversationIn(folder, marker.run);
      if (found?.ledger.run.owner.session === session)
        return await advance({ ...found, root: found.address.repository.root, session, marker });
      removeMarker(folder, session);
    } catch (error) {
      appendLog(folder, oneLine(marker.run), `the Stop hook failed: ${messageOf(error)}`);
      return tell(`The Stop hook failed and let the turn end; nothing has passed. ${messageOf(error)}`);
    }
  }
  return null;
}

async function advance(before: Turn): Promise<StopOutput | null> {
  const handed = await handIn(before);
  const ledger = handed && before.marker.sandboxed ? await reviewFromHook({ ...before, ledger: handed }) : handed;
  if (!ledger) return null;
  const turn = { ...before, ledger };
  if (ledger.result) return conclude(turn, ledger.result);

  const { marker } = turn;
  const continuations = marker.revision === ledger.revision ? marker.continuations : 0;
  if (continuations >= MOST_CONTINUATIONS) return giveUp(turn);
  return proceed(turn, { revision: ledger.revision, continuations: continuations + 1 });
}

async function conclude(turn: Turn, result: Result): Promise<StopOutput> {
  const { address, ledger, marker } = turn;
  const summarizing = !marker.summary_asked && result.halted !== "cancelled" && result.halted !== "abandoned";
  await wrapUp(address, ledger, { summarizing });
  if (summarizing) return proceed(turn, { summary_asked: true });
  removeMarker(turn.root, turn.session);
  // In code's own words, whatever the model made of it.
  return tell(`${headline(result, ledger.run.settings.mode)} Record: ${result.out_dir}`);
}

async function proceed(turn: Turn, change: Partial<Marker>): Promise<StopOutput> {
  // Counted first: a continuation that cannot be counted could repeat for ever.
  writeMarker(turn.root, turn.session, { ...turn.marker, ...change });
  return { hookSpecificOutput: { hookEventName: "Stop", additionalContext: await pointerToInstructions(turn) } };
}

async function giveUp(turn: Turn): Promise<StopOutput> {
  if (hasWorker(turn.address)) {
    writeMarker(turn.root, turn.session, { ...turn.marker, continuations: 0 });
    return tell("The reviewers are still at work, and nothing has passed. The run goes on after your next message.");
  }
  const message = `Gave up after ${MOST_CONTINUATIONS} continuations without progress. NOT converged.`;
  removeMarker(turn.root, turn.session);
  await letGo(turn, "abandoned", message);
  return tell(`${message} ${howToGoOn(turn.ledger)}`);
}

function tell(message: string): StopOutput {
  return { systemMessage: `code-improver: ${printable(clip(oneLine(message), 2000))}` };
}
