import * as z from "zod";

export interface CheckResult {
  command: string;
  /** True also when all that failed is among the known failures. */
  passed: boolean;
  /** It failed, then passed on the same tree. */
  flaky: boolean;
  /** How it ended, as a phrase: "exit code 1", "timed out after 600 s". */
  ending: string;
  /** Bounded; says what was left out. */
  output: string;
  /** Failing tests by name, or null where the output does not give them all. */
  failing: string[] | null;
  /** It passed, but left out tests that ran at the start: which, and why that matters. */
  unrun?: string;
  /** It timed out, and this is its second run, which ended because of `CI=1`. */
  needsCi?: boolean;
  /** It fails because of the worktree and not the code: the cause and the remedy. */
  obstacle?: string;
  /** Why that could not be ruled out. */
  doubt?: string;
}

export const proofSchema = z.object({
  result: z.enum(["proven", "does-not-bite", "inconclusive"]),
  why: z.string(),
  pins: z.array(z.string()),
});
export type Proof = z.infer<typeof proofSchema>;

/** A way in which the loop's own changes made a check or a tool look better than the code is. */
export interface Cheat {
  class: "weakened-test" | "weakened-check" | "added-suppression" | "silenced-linter";
  file: string;
  line: number;
  title: string;
  evidence: string;
  /** Stays the same while the same edit stands, so that the user's acceptance covers that edit and no later one. */
  fingerprint: string;
}
