import { resolve } from "node:path";
import { confirm, isCancel, log, select, text } from "@clack/prompts";
import { execa } from "execa";
import { resumeCommand } from "../engine/questions/ask.ts";
import type { Question } from "../engine/state/question.ts";
import type { Run } from "../engine/state/run.ts";
import { InputError } from "../errors.ts";
import { EXIT } from "../report/exit-codes.ts";
import { amend } from "../run/amend.ts";
import type { Stored } from "../store/read.ts";
import { childEnvironment } from "../system/process/environment.ts";
import { oneLine, paragraphs, printable } from "../text.ts";
import { type Change, changeFor, type Option, optionsFor, resumeWordsFromRoot } from "./answers.ts";

const SKIP: Option = { option: "Skip for now", consequence: "", ruling: null };

/** Asks each question at the terminal and records each answer at once. Gives the exit code. */
export async function walkThrough({ address, ledger: first }: Stored, questions: readonly Question[]): Promise<number> {
  let ledger = first;
  for (const [index, question] of questions.entries()) {
    log.step(printable(`Question ${index + 1} of ${questions.length}: ${question.title}`));
    log.message(printable(detailsOf(question)));
    const change = await answerTo(question);
    if (change) ledger = await amend(address, change);
  }
  if (ledger === first) {
    log.info("Nothing was recorded.");
    return 0;
  }
  return offerToCarryOn(ledger.run);
}

function detailsOf({ why, evidence, advice }: Question): string {
  return paragraphs([
    ...why,
    ...evidence.map(({ label, text: words }) => `${label}:\n${words.replace(/^/gm, "  ")}`),
    advice !== null && `The fixer's advice: ${advice}`,
  ]);
}

async function answerTo(question: Question): Promise<Change | null> {
  const chosen = answered(
    await select({
      message: "What do you want?",
      options: [...optionsFor(question), SKIP].map((value) => ({
        value,
        label: printable(oneLine(value.option)),
        hint: printable(oneLine(value.consequence)) || undefined,
      })),
    }),
  );
  if (chosen === SKIP) return null;

  const message = chosen.ruling
    ? "Why? (Enter for no reason)"
    : "What should the agents be told? (Enter for nothing more)";
  const words = (answered(await text({ message })) ?? "").trim();
  return changeFor(question, chosen, words, new Date().toISOString());
}

function answered<Value>(answer: Value): Exclude<Value, symbol> {
  if (!isCancel(answer)) return answer as Exclude<Value, symbol>;
  throw new InputError("Stopped. The answers so far are recorded.", "Run `code-improver decide` again for the rest.");
}

/** Flags need no approval, and these come from a ledger, which can be edited or imported. So the user reads them first. */
async function offerToCarryOn(run: Run): Promise<number> {
  const words = resumeWordsFromRoot(run);
  log.success("Your answers are recorded.");
  if (!["run", "pr", "plan"].includes(words[0] ?? "")) return 0;
  const shown = resumeCommand(words).replaceAll("\n", "\\n");
  log.message(printable(`The ledger says that this carries on, from ${run.repo_root}:\n\n  ${shown}`));
  const isWanted = await confirm({ message: "Run exactly that, with every command in it?", initialValue: false });
  if (isWanted !== true) return 0;
  const { exitCode } = await execa(process.execPath, [resolve(process.argv[1] ?? ""), ...words], {
    cwd: run.repo_root,
    env: childEnvironment(),
    extendEnv: false,
    stdio: "inherit",
    reject: false,
  });
  return exitCode ?? EXIT.halted;
}
