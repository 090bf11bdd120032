import type { PlanSubject } from "../../request/plan/subject.ts";
import { paragraphs } from "../../text.ts";

const NOT_STARTED = "Nothing has been started.";

/** What the user must be asked before a plan can start, as instructions for the model. Null if there is nothing. */
export function questionsBefore(subject: PlanSubject, interviewSettled: boolean): string | null {
  if (subject.topic === "") {
    return `${NOT_STARTED} Ask the user what they want planned. Then run the same command again, with their answer added to the heredoc word for word.`;
  }
  const offersInterview = !interviewSettled && !subject.fromDraft && !subject.continues;
  if (!offersInterview && !subject.isInTheWay) return null;
  return paragraphs([
    `${NOT_STARTED} Ask the user first, with AskUserQuestion if you have it, and never choose for them. Then run the same command again with the same heredoc, and the flags that their answers call for after \`converse plan\`.`,
    subject.isInTheWay &&
      `${subject.file.path} already holds a plan. Should it be reviewed as it is (\`--from-draft\`), be replaced (\`--overwrite\`), or stay, with the new plan in another file (\`--file <path>\`)?`,
    offersInterview &&
      "For a new plan, would they like a short interview first (recommended), or a direct start (`--skip-interview`)? " +
        "In the interview ask three things: the scope (what is in and what is out), the constraints, and what worries them most. " +
        "Add their answers to the heredoc, below the topic and a blank line, as `Scope:`, `Constraints:` and `Worries:`, and give `--interviewed`.",
  ]);
}
