import { existsSync } from "node:fs";
import type * as z from "zod";
import { type Failure, failure } from "../../engine/state/replies.ts";
import { type ProcessRequest, type ProcessResult, runProcess } from "../../system/process/run-process.ts";
import { clip, oneLine, tryJson } from "../../text.ts";
import type { Program } from "../types.ts";

// A client's events repeat every file that its model reads.
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const MOST_WORDS = 1500;

type ClientRequest = Omit<ProcessRequest, "command" | "maxOutputBytes">;

export interface ClientRun extends ProcessResult {
  /** Each line of stdout that is JSON. */
  events: unknown[];
  /** Set if the client never started or had to be stopped. */
  interruption: Failure | undefined;
}

export async function runClient(client: Program, args: readonly string[], request: ClientRequest): Promise<ClientRun> {
  const result = await runProcess({ ...request, command: [client.command, ...args], maxOutputBytes: MAX_OUTPUT_BYTES });
  const events = result.stdout.split("\n").flatMap((line) => tryJson(line) ?? []);
  return { ...result, events, interruption: interruptionOf(client, result, request) };
}

function interruptionOf(client: Program, result: ProcessResult, request: ClientRequest): Failure | undefined {
  const name = client.title;
  switch (result.ending) {
    case "exited":
    case "too-much-output":
      return undefined;
    case "cancelled":
      return failure("failed", `The call to ${name} was cancelled.`);
    case "timed-out": {
      const seconds = Math.ceil(request.timeoutMs / 1000);
      return failure("timeout", `${name} did not answer within ${seconds} s and was stopped. Allow a call more time.`);
    }
    case "not-started":
      // A missing folder and a missing program are the same error to the system.
      return existsSync(request.cwd)
        ? failure("unavailable", `${name} could not start: ${quote(result.stderr)} ${client.install}`)
        : failure("failed", `${name} could not start: the folder ${request.cwd} does not exist.`);
  }
}

/** A client that ends before its first event refused its flags or its settings, and would do so again. */
export function crashOf(client: Program, run: ClientRun): Failure {
  const ending = run.exitCode === null ? "was killed" : `exited with code ${run.exitCode}`;
  const said = `${client.title} ${ending} without an answer: ${quote(run.stderr || "it printed no reason")}`;
  return run.events.length === 0 && run.exitCode !== null
    ? failure("unavailable", `${said} Check that \`${client.command}\` is up to date and starts in this folder.`)
    : failure("failed", said);
}

/** A client's own words as one bounded sentence. */
export function quote(words: string): string {
  return clip(oneLine(words), MOST_WORDS).replace(/(?<![.!?])$/, ".");
}

/** The events of one form. Clients add new ones with every version, so the others are passed over. */
export function eventsLike<Event>(schema: z.ZodType<Event>, events: readonly unknown[]): Event[] {
  return events.flatMap((event) => schema.safeParse(event).data ?? []);
}
