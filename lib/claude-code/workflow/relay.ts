import { errorKindIn, usageIn } from "../../agents/clients/claude-events.ts";
import { vendorFailure } from "../../agents/clients/vendor-failure.ts";
import { type Failure, failure } from "../../engine/state/replies.ts";
import { step, stopRun } from "../../run/step.ts";
import { afterError, nextAnswer, superseded, withoutRun } from "./answer.ts";
import { begin } from "./begin.ts";
import { answerWith, deny, type Found, findRun, type HookEvent } from "./event.ts";
import { Memos } from "./hook-records.ts";
import { unsealed } from "./host-tasks.ts";
import { type Answer, checksum, decodeArgs, ERRAND_KEY, RELAY } from "./protocol.ts";
import { type Errand, errandSchema, type FailErrand } from "./relay-request.ts";
import { apiErrorIn, transcriptOf } from "./transcript.ts";

/** Runs the errand that the relay agent carries. No other agent may start or steer a run. */
export async function onErrand(event: HookEvent): Promise<object> {
  if (event.agent_type !== RELAY) return deny(`Leave ${ERRAND_KEY} out, and reply by your schema.`);
  const errand = await errandIn(event);
  if (!errand) {
    return deny("That is not an exact copy. Give each property the value of its `const`, character for character.");
  }
  const answer = await run(event, errand).catch((error: unknown) =>
    afterError(event, "run" in errand ? errand.run : "", error),
  );
  return answerWith({ [ERRAND_KEY]: errand, checksum: checksum(errand) }, answer);
}

/**
 * A model may tidy the quotes or the spaces of a long decision however often it is asked. The hook saw the arguments at
 * the launch, so to begin a run it is enough that either the errand or its checksum was copied well.
 */
async function errandIn({ cwd, session_id, tool_input }: HookEvent): Promise<Errand | undefined> {
  const copied = decodeArgs(tool_input[ERRAND_KEY]);
  if (checksum(copied) === tool_input.checksum) return errandSchema.safeParse(copied).data;
  const memos = await Memos.near(cwd);
  const launched = (sum: unknown) => memos.read("errand", `${session_id} ${sum}`);
  return launched(checksum(copied)) ?? launched(tool_input.checksum);
}

async function run(event: HookEvent, errand: Errand): Promise<Answer> {
  if (errand.kind === "begin") {
    const started = await begin(event, errand.args);
    if ("refused" in started) return withoutRun(started.refused);
    const { place, ledger } = started;
    return nextAnswer(place, ledger).catch((error: unknown) => afterError(event, ledger.run.id, error));
  }
  const found = await findRun(event, errand.run);
  if (!found) return superseded();
  const { place, ledger } = found;
  switch (errand.kind) {
    case "wait":
      return nextAnswer(place, ledger);
    case "fail":
      return nextAnswer(place, await handInFailure(event, found, errand));
    case "unheard":
      return nextAnswer(place, await stopRun(place, errand.run, "hooks-unavailable", errand.message));
  }
}

async function handInFailure(event: HookEvent, { place, ledger }: Found, errand: FailErrand) {
  const ticket = unsealed(errand.ticket);
  const transcript = errand.how === "not-installed" ? [] : await transcriptOf(event, errand.ticket);
  // Part of what an agent under repair has used is in the ledger already.
  const wasCounted = ledger.run.pending.some((task) => task.ticket === ticket && task.problems.length > 0);
  const tokens = wasCounted ? null : usageIn(transcript).tokens;
  return step(place, ticket, failureOf(errand, transcript), { tokens, cost_usd: null });
}

function failureOf({ how, message }: FailErrand, transcript: unknown[]): Failure {
  switch (how) {
    case "not-installed":
      return failure("unavailable", message);
    case "threw":
      return failure("failed", message);
    case "overdue":
      // A script cannot end one agent, so a second try would work beside the first. An outage gets none.
      return failure("outage", message);
    case "no-answer": {
      const error = apiErrorIn(transcript);
      if (!error) return failure("outage", message);
      return vendorFailure("claude", error.words, { status: error.status, kind: errorKindIn(transcript) });
    }
  }
}
