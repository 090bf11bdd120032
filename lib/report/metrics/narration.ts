const NARRATION = [
  /\b(review|fix) round\b|\b(round|iteration) #?\d+\b/i,
  /\b(per|after|from|address(es|ed|ing)?) (the )?(code )?(review|reviewer|finding)('s)?\b/i,
  /\breviewer (said|asked|noted|flagged|requested|found)\b/i,
  /\bprevious(ly)? (fix|attempt)\b/i,
];

/** Whether a line tells how the loop went rather than what the code does. A count by phrases, so only a hint. */
export function isNarration(line: string): boolean {
  return NARRATION.some((phrase) => phrase.test(line));
}
