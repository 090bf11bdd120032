import { chmodSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { repairPrompt } from "../../agents/prompts/fix.ts";
import type { Ledger } from "../../engine/state/ledger.ts";
import { currentRound } from "../../engine/state/phase.ts";
import { isAgentWork, type Task } from "../../engine/state/task.ts";
import { requestFor } from "../../run/agent-request.ts";
import { writeInside } from "../../system/inside.ts";
import type { Conversation } from "./marker.ts";

export function runnersFolder({ run }: Ledger): string {
  return join(run.out_dir, "runners");
}

export function runnerFile(ledger: Ledger, extension: "sh" | "log"): string {
  return join(runnersFolder(ledger), `round-${currentRound(ledger)}.${extension}`);
}

/** Its name is its ticket, so a file from another round or run is never read. */
export function verdictsFile(ledger: Ledger, { ticket }: Task): string {
  return join(runnersFolder(ledger), `verdicts-${ticket}.json`);
}

export function isAuthors({ work }: Task): boolean {
  return isAgentWork(work) && work.agent.kind === "conversation";
}

/** The command line's own script, spelled as the skills' allowed-tools spell it. */
export function cliScript(): string {
  const script = process.argv[1] ?? "";
  return basename(script) === "stop-hook.js" ? join(dirname(script), "cli.js") : script;
}

export function cliCommand(words: string): string {
  return `node "${cliScript().replace(/["$`]|\\(?=[\\"$`])/g, "\\$&")}" ${words}`;
}

export function runnerCommand(ledger: Ledger): string {
  return cliCommand(`converse call ${ledger.run.id} ${currentRound(ledger)}`);
}

/** Writes what a task's agent is told, for people to read. The call takes it from the ledger, where no author can edit it. */
export async function writePrompt(
  { address, ledger }: Conversation,
  task: Task,
): Promise<{ path: string; text: string }> {
  const { work, ticket, problems } = task;
  const prompt = isAgentWork(work) ? (await requestFor(address.repository, ledger, work)).prompt : "";
  const problem = problems.at(-1);
  const text = problem === undefined ? prompt : repairPrompt(prompt, problem);
  const role = (work.kind === "review" && work.persona) || work.kind;
  const name = `round-${currentRound(ledger)}-${role}-${ticket.split(".").at(-1)}.prompt.md`;
  const path = join(runnersFolder(ledger), name);
  writeInside(ledger.run.repo_root, path, `${text}\n`);
  return { path, text };
}

/** The round's script and prompts. The script holds no word of the user's. */
export async function writeRunner(conversation: Conversation): Promise<void> {
  const { ledger } = conversation;
  for (const task of ledger.run.pending) await writePrompt(conversation, task);
  const script = runnerFile(ledger, "sh");
  const lines = [
    "#!/bin/sh",
    "# Calls this round's reviewers with the prompts beside it, and enters their replies in the ledger.",
    'cd "$(dirname "$0")" || exit',
    `exec ${runnerCommand(ledger)} "$@"`,
  ];
  writeInside(ledger.run.repo_root, script, `${lines.join("\n")}\n`);
  chmodSync(script, 0o755);
}
