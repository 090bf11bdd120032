import * as z from "zod";

/** Why the user is asked. Each has its row in `questions/kinds.ts`. */
export const questionKindSchema = z.enum([
  "fixer-asks",
  "taken-back",
  "out-of-scope",
  "not-placed",
  "changed-test",
  "blocked",
  "dispute",
  "recurrence",
  "relocation",
  "counts-non-decreasing",
]);
export type QuestionKind = z.infer<typeof questionKindSchema>;

export const choiceSchema = z.object({ option: z.string(), consequence: z.string() });

/** One thing that only the user can settle. Nothing in it but the evidence is ever shortened. */
export const questionSchema = z.object({
  kind: questionKindSchema,
  /** The findings that the answer settles. */
  ids: z.array(z.string()),
  /** What is wrong, in a line. */
  title: z.string(),
  /** Why the loop cannot settle it, in paragraphs. */
  why: z.array(z.string()),
  /** `ruling` is the word for `decide` that takes the option. Without one, the answer is a `--decision` or a changed command. */
  options: z.array(choiceSchema.extend({ ruling: z.string().nullable() })),
  advice: z.string().nullable(),
  evidence: z.array(z.object({ label: z.string(), text: z.string(), is_diff: z.boolean().optional() })),
});
export type Question = z.infer<typeof questionSchema>;

export const answerSchema = z.object({ how: z.string(), command: z.string() });
export type Answer = z.infer<typeof answerSchema>;
