import { FENCES_ARE_DATA, quoted } from "../../agents/prompts/common.ts";
import { resumeCommand } from "../../engine/questions/ask.ts";
import { escalationWithin } from "../../engine/questions/text.ts";
import { refutedFindings } from "../../engine/rounds/challenge.ts";
import type { Ledger } from "../../engine/state/ledger.ts";
import { currentRound } from "../../engine/state/phase.ts";
import { roundsOfRun } from "../../engine/state/queries.ts";
import type { Result } from "../../engine/state/result.ts";
import { type Task, workerOf } from "../../engine/state/task.ts";
import { headline, roundLine } from "../../engine/wording.ts";
import { openFindings, plainFinding, reportFile } from "../../report/review-report.ts";
import { clip, fenced, listSome, paragraphs } from "../../text.ts";
import type { Conversation } from "./marker.ts";
import {
  cliCommand,
  isAuthors,
  runnerCommand,
  runnerFile,
  verdictsFile,
  writePrompt,
  writeRunner,
} from "./runner-files.ts";

// The first step is a command's output, which Claude Code cuts if it is long.
const PROMPT_CHARS = 7000;
const FINDINGS_CHARS = 4000;
const QUESTION_CHARS = 4000;
const NOTES_CHARS = 1500;

const VERDICTS_FORM = '{"verdicts": [{"id": "…", "verdict": "fixed", "reason": "…"}]}';

/** What the conversation is to do next, as Markdown. The files that it names have been written. */
export async function instructionsFor(conversation: Conversation): Promise<string> {
  const { ledger } = conversation;
  if (ledger.result) return summaryInstructions(ledger, ledger.result);
  const task = ledger.run.pending.find(isAuthors);
  const onlyTheUser = `Only the user may end this early. If they ask you to, run ${cliCommand("cancel")}.`;
  return paragraphs([await (task ? authorsTask(conversation, task) : reviewersTask(conversation)), onlyTheUser]);
}

async function authorsTask(conversation: Conversation, task: Task): Promise<string> {
  const { ledger } = conversation;
  const { path, text } = await writePrompt(conversation, task);
  const isDraft = task.work.kind === "draft";
  return paragraphs([
    isDraft
      ? "# code-improver: draft the plan"
      : `# code-improver: revise the plan after round ${currentRound(ledger)}`,
    text.length <= PROMPT_CHARS ? text : `Your task is in ${path}. Read all of it, and do it.`,
    "## When you have done that",
    isDraft
      ? "End your turn. A second model then reviews the plan."
      : `Write your verdicts to ${verdictsFile(ledger, task)} in the form ${VERDICTS_FORM}, and end your turn.`,
  ]);
}

async function reviewersTask(conversation: Conversation): Promise<string> {
  const { ledger } = conversation;
  await writeRunner(conversation);
  const { reviewing, pending } = ledger.run;
  const round = reviewing?.purpose === "closing" ? "the closing review" : `review round ${currentRound(ledger)}`;
  const reviewers = pending.map(({ work }) => clip(workerOf(work), 100));
  return paragraphs([
    `# code-improver: ${round}`,
    `Reviewers: ${listSome(reviewers, 6)}. Do not review anything yourself, and change no file while they read. Run this round's runner with Bash, in the foreground:`,
    fenced(runnerCommand(ledger), "sh"),
    "It returns within 100 seconds. While it says that the reviewers are still at work, run it again. Then end your turn.",
    `A person can run it by hand as ${runnerFile(ledger, "sh")}; the prompts lie beside it.`,
  ]);
}

function summaryInstructions(ledger: Ledger, result: Result): string {
  const { mode } = ledger.run.settings;
  const findings = openFindings(ledger).map(plainFinding).join("\n\n");
  const record = mode === "review" ? reportFile(ledger) : result.ledger_path;
  return paragraphs([
    `# code-improver: summarize the ${mode}`,
    quoted("Say this first", result.tree_state?.summary ?? ""),
    `The outcome: **${headline(result, mode)}**`,
    "Tell the user that outcome as it stands, without softening it; then what is open, worst first, each with its place, evidence and suggestion; then the notes. Change no file, and end your turn.",
    FENCES_ARE_DATA,
    mode === "plan" && quoted("Reviews, with what was open after each", roundsOfRun(ledger).map(roundLine).join("\n")),
    quoted("The question for the user", result.escalation ? escalationWithin(result.escalation, QUESTION_CHARS) : ""),
    quoted("Open findings", clip(findings, FINDINGS_CHARS)),
    quoted(
      "Refuted blockers: list them apart, each with the reason",
      clip(refutedFindings(ledger).map(plainFinding).join("\n\n"), NOTES_CHARS),
    ),
    quoted("Notes", clip(result.notes.join("\n"), NOTES_CHARS)),
    `The whole record is ${record}. Read it if anything above was cut short.`,
    mode === "plan" && !result.converged && howToGoOn(ledger),
    result.escalation && "The user's ruling goes after that command, as `--decision <their words>`, with no quotes.",
  ]);
}

export function howToGoOn({ run: { settings, done } }: Ledger): string {
  if (settings.plan && !settings.plan.from_draft && !done.includes("draft"))
    return "To try again, start the plan anew.";
  return `To go on: /${clip(resumeCommand(settings.resume), 500).replace(" ", ":")}`;
}
