import { installHint, matchName } from "../lib/agents/names.ts";
import type { HostTask } from "../lib/claude-code/workflow/protocol.ts";
import type { FailureReport } from "../lib/claude-code/workflow/relay-request.ts";
import { clip, duration, listSome, oneLine } from "../lib/text.ts";
import { host, wordsOf } from "./host.ts";

type Outcome = { reply: unknown } | Pick<FailureReport, "how" | "message">;

/** The host queues agents, and on a small machine runs no more than this at once. */
const LEAST_AT_ONCE = 2;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The agents that the host says it has, if the error is that it lacks the one asked for. */
export function agentsOnOffer(error: unknown): string[] | null {
  const listed = /agent type .* not found\. Available agents: (.*)/s.exec(wordsOf(error))?.[1];
  return listed === undefined ? null : listed.split(",").map((name) => name.trim());
}

/** Calls the host's agents. Whatever goes wrong comes back as a value. */
export class Agents {
  private running = 0;
  private readonly wholeNames = new Map<string | undefined, string>();

  async call(task: HostTask): Promise<Outcome> {
    this.running += 1;
    const allowedMs = Math.min(task.timeoutMs * Math.ceil(this.running / LEAST_AT_ONCE), LONGEST_TIMER_MS);
    const message = `It did not answer within ${duration(allowedMs)}. Allow a call more time with call_timeout.`;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const overdue = new Promise<Outcome>((resolve) => {
      timer = setTimeout(() => resolve({ how: "overdue", message }), allowedMs);
    });
    const outcome = await Promise.race([this.ask(task), overdue]);
    clearTimeout(timer);
    this.running -= 1;
    return outcome;
  }

  private async ask(task: HostTask): Promise<Outcome> {
    const { prompt, schema, label, model, effort } = task;
    const agentType = this.wholeNames.get(task.agentType) ?? task.agentType;
    try {
      const reply = await host.agent(prompt, { schema, label, agentType, model, effort });
      return reply === null ? { how: "no-answer", message: "Claude Code got no answer from the model." } : { reply };
    } catch (error) {
      const available = agentsOnOffer(error);
      if (!available || !agentType) return { how: "threw", message: clip(oneLine(wordsOf(error)), 400) };
      // Our own agents answer only to their whole names, so that `reviewer` means the user's.
      const matches = matchName(agentType, available).filter((name) => !name.startsWith("code-improver:"));
      const [whole] = matches;
      if (!whole || whole === agentType || matches.length > 1) return notInstalled(agentType, matches);
      this.wholeNames.set(task.agentType, whole);
      return this.ask(task);
    }
  }
}

function notInstalled(name: string, matches: readonly string[]): Outcome {
  const message =
    matches.length > 1
      ? `The agent ${name} could be ${listSome(matches)}. Give its whole name.`
      : `The agent ${name} is not installed. ${installHint({ kind: "agent", name })} If it is a skill, give it as skill:${name}.`;
  return { how: "not-installed", message };
}
