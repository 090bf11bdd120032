import { clip, paragraphs, plural } from "../../text.ts";
import type { Question } from "../state/question.ts";
import type { Escalation } from "../state/result.ts";

const WHERE_ALL_IS =
  "All of it, with how to answer, is in status.md beside the ledger; `code-improver status` prints it.";

/** An escalation as plain text: the questions, then the evidence, then how to answer. */
export function escalationText({ questions, answers }: Pick<Escalation, "questions" | "answers">, aside = ""): string {
  const number = (index: number) => (questions.length > 1 ? ` ${index + 1}` : "");
  return paragraphs([
    ...questions.map((question, index) => `Question${number(index)}: ${questionText(question)}`),
    ...questions.map(
      ({ evidence }, index) =>
        evidence.length > 0 &&
        [
          `Evidence${questions.length > 1 ? ` for question${number(index)}` : ""}:`,
          ...evidence.map(({ label, text, is_diff }) => indented(`${label}:${is_diff ? "\n" : " "}${text}`)),
        ].join("\n"),
    ),
    aside,
    answers.length > 0 &&
      ["How to answer:", ...answers.map(({ how, command }) => `  ${how}:\n    ${command}`)].join("\n"),
  ]);
}

function questionText({ title, why, options, advice }: Question): string {
  return [
    title,
    ...why.map(indented),
    "  Options:",
    ...options.map((choice, index) =>
      indented(`  ${index + 1}. ${optionName(choice)} ${choice.consequence}`.trimEnd()),
    ),
    ...(advice ? [indented(`The fixer's advice: ${advice}`)] : []),
  ].join("\n");
}

/** An option as a sentence, with the ruling that takes it. */
export function optionName({ option, ruling }: Question["options"][number]): string {
  const name = ruling ? `${option} (${ruling})` : option;
  return /[.!?:]$/.test(name) ? name : `${name}.`;
}

/** Further lines stand deeper, so that an agent's words cannot pass for a heading of ours. */
function indented(text: string): string {
  return `  ${text.replaceAll("\n", "\n    ")}`;
}

/** The whole text if it fits in `room` characters. */
export function escalationWithin(escalation: Escalation, room: number): string {
  return escalation.message.length <= room ? escalation.message : withoutEvidence(escalation, room);
}

/** As many whole questions as fit, and where the rest is. Half a question would mislead, so none is cut. */
export function withoutEvidence(escalation: Escalation, room: number, sizeOf = (text: string) => text.length): string {
  const { questions: all, answers } = escalation;
  // One from before questions were kept has only its text, of which JSON may write six characters for one.
  if (all.length === 0) return paragraphs([clip(escalation.message, Math.floor(room / 8)), WHERE_ALL_IS]);
  const textOf = (questions: Question[], ways = answers) => {
    const more = all.length - questions.length;
    const missing = more > 0 ? `${plural(more, "whole question")} and the evidence` : "the evidence";
    return escalationText({ questions, answers: ways }, `Left out for length: ${missing}. ${WHERE_ALL_IS}`);
  };
  const asked: Question[] = [];
  for (const question of all.map((whole) => ({ ...whole, evidence: [] })))
    if (sizeOf(textOf([...asked, question], [])) <= room) asked.push(question);
  return sizeOf(textOf(asked)) <= room ? textOf(asked) : textOf(asked, []);
}
