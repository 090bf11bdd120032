import { optionName } from "../engine/questions/text.ts";
import type { Question } from "../engine/state/question.ts";
import type { Escalation } from "../engine/state/result.ts";
import { block, inline } from "../system/markdown-text.ts";
import { paragraphs, plural } from "../text.ts";

/** An escalation in about `room` characters. The evidence goes first, then whole questions; none is cut. */
export function markdownQuestions({ questions, answers, message }: Escalation, room: number): string {
  if (questions.length === 0) return block(message);
  let left = room;
  const fits = (text: string) => {
    if (text.length > left) return false;
    left -= text.length;
    return true;
  };
  const asked = questions.map(questionPart).filter(fits);
  const allEvidence = questions.flatMap(evidencePart);
  const evidence = asked.length < questions.length ? [] : allEvidence.filter(fits);
  const more = questions.length - asked.length;
  return paragraphs([
    ...asked,
    ...evidence,
    (more > 0 || evidence.length < allEvidence.length) &&
      `Left out for length: ${more > 0 ? `${plural(more, "question")} and the` : "some"} evidence. \`code-improver status\` shows all of it.`,
    "## How to answer",
    ...answers.flatMap(({ how, command }) => [`${how}:`, block(command, "sh")]),
  ]);
}

function questionPart({ title, why, options, advice }: Question, index: number): string {
  return paragraphs([
    `## Question ${index + 1}: ${inline(title)}`,
    ...why.map(inline),
    options
      .map((choice, at) => `${at + 1}. **${inline(optionName(choice))}** ${inline(choice.consequence)}`)
      .join("\n"),
    advice && `The fixer's advice: ${inline(advice)}`,
  ]);
}

function evidencePart({ evidence }: Question, index: number): string[] {
  const items = evidence.map(({ label, text, is_diff }) =>
    is_diff ? `${inline(label)}:\n\n${block(text, "diff")}` : `- ${inline(label)}: ${inline(text)}`,
  );
  return items.length > 0 ? [paragraphs([`## Evidence for question ${index + 1}`, ...items])] : [];
}
