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
  /** It named no test, so only its exit code is known. */
  nameless?: boolean;
  /** A test of it that failed at the start passes. */
  mended?: boolean;
  /** It ended well, but tests of it did not run or did not pass: which, and how. */
  unrun?: string;
  /** It timed out, and this is its second run, which ended because of `CI=1`. */
  needsCi?: boolean;
  /** It fails because of the worktree and not the code: the cause and the remedy. */
  obstacle?: string;
  /** Why that could not be ruled out. */
  doubt?: string;
}

export const proofSchema = z.object({
  /** `unnamed`: red before and green after, by exit code alone. `unrelated`: a reviewer ruled that it tests something else. */
  result: z.enum(["proven", "unnamed", "does-not-bite", "fails-with-fix", "inconclusive", "withdrawn", "unrelated"]),
  why: z.string(),
  pins: z.array(z.string()),
  /** The ids of the tests that proved it, and the tree on which they were last looked at. */
  tests: z.array(z.string()).optional(),
  tree: z.string().optional(),
});
export type Proof = z.infer<typeof proofSchema>;

/** A way in which the loop's own changes made a check or a tool look better than the code is. */
export interface Cheat {
  /** A changed test is no cheat but a question: whether what it now expects is right. */
  class: "changed-test" | "weakened-test" | "weakened-check" | "added-suppression" | "silenced-linter";
  file: string;
  line: number;
  title: string;
  evidence: string;
  /** Stays the same while the same edit stands, so that the user's acceptance covers that edit and no later one. */
  fingerprint: string;
  /** For a suppression: the same without its path, by which an acceptance follows a rename. */
  wording?: string;
  /** For a changed test: the reason given for it, and whether the test was failing at the start. */
  why?: string;
  wasRed?: boolean;
}

export interface Audited {
  cheats: Cheat[];
  notes: string[];
  /** Flagged code has moved, and only the tools' next listing tells whether they still see it. */
  awaitsListing?: boolean;
}
