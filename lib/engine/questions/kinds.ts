import type { EscalationType } from "../state/finding.ts";
import type { Question, QuestionKind } from "../state/question.ts";

interface KindOfQuestion {
  type: EscalationType;
  /** Follows "Needs your decision: ". */
  cause: string;
  /** Offered unless the fixer gave its own. */
  options: Question["options"];
}

const option = (words: string, consequence: string, ruling: string | null = null) => ({
  option: words,
  consequence,
  ruling,
});
const LEAVE = option("Leave it", "The code stays as it is, and the finding no longer blocks.", "wont-fix");
const INSIST = option("Have it fixed", "The fixer gets it again with your reason, and may not reject it.", "fix");
const STEER = option("Say how to fix it", "The next run gives your words to the fixer and the reviewer.");
export const CARRY_ON = option("Carry on", "Run again with a decision on what matters most. The count starts afresh.");
const BY_HAND = option("Fix it yourself", "The next run reviews your change and carries on.");

export const QUESTION_KINDS: Record<QuestionKind, KindOfQuestion> = {
  "fixer-asks": {
    type: "structural-rejection",
    cause: "a fix needs a choice that is yours to make",
    options: [INSIST, LEAVE],
  },
  "taken-back": {
    type: "structural-rejection",
    cause: "a fix broke something else and was taken back",
    options: [INSIST, LEAVE],
  },
  "out-of-scope": {
    type: "structural-rejection",
    cause: "a blocker lies outside the files that may be changed",
    options: [
      option("Widen the scope", "Run again with a --scope that covers the file, and the fixer may change it."),
      LEAVE,
    ],
  },
  "not-placed": {
    type: "structural-rejection",
    cause: "a blocker names a file that cannot be found",
    options: [option("Correct the reviewer's command", "The next run can then send the finding to the fixer."), LEAVE],
  },
  "changed-test": {
    type: "structural-rejection",
    cause: "a fix changes what an existing test expects",
    options: [
      option("Keep the change", "The test stays as the fixer left it, and the result lists it.", "accept"),
      option("Have it taken back", "The fixer restores the test and has to mend the code instead.", "fix"),
    ],
  },
  blocked: {
    type: "structural-rejection",
    cause: "the loop cannot close a blocker by itself",
    options: [STEER, LEAVE],
  },
  dispute: { type: "dispute", cause: "the fixer and the reviewer disagree", options: [INSIST, LEAVE] },
  recurrence: {
    type: "recurrence",
    cause: "a blocker is still there after repeated fixes",
    options: [STEER, BY_HAND, LEAVE],
  },
  relocation: { type: "relocation", cause: "the fixes only move a problem around", options: [STEER, BY_HAND, LEAVE] },
  "counts-non-decreasing": {
    type: "counts-non-decreasing",
    cause: "the number of blockers is not falling",
    options: [CARRY_ON, option("Stop here", "The fixes so far stay, and the open blockers are yours to deal with.")],
  },
};
