import * as z from "zod";
import { specOptionSchema } from "../../agents/parse-spec.ts";
import { MAX_ROUNDS } from "../../engine/state/settings.ts";
import { SEVERITIES } from "../../engine/state/severity.ts";

export const CONFIG_FILE = ".code-improver.yaml";

const text = z.string().refine((value) => value.trim() !== "", "must not be empty");
const positive = z.number().positive();
const severity = z.preprocess(
  (value) => (typeof value === "string" ? value.trim().toLowerCase() : value),
  z.enum(SEVERITIES),
);

/** A list, or one item standing for a list of one. */
function listOf<Item extends z.ZodType>(item: Item) {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item));
}

/** Every option of a run under its config key. The flag is the key with dashes; the workflow takes either spelling. */
export const optionsSchema = z
  .strictObject({
    reviewer: listOf(specOptionSchema).describe("who reviews; several make a panel"),
    fixer: specOptionSchema.describe("who fixes (default: claude)"),
    finalizer: specOptionSchema.describe("who cleans up after a clean review (default: the fixer, if it is a model)"),
    reviewer_model: text.describe("the reviewers' model"),
    reviewer_effort: text.describe("the reviewers' reasoning effort"),
    fixer_model: text.describe("the fixer's model"),
    fixer_effort: text.describe("the fixer's reasoning effort"),
    finalizer_model: text.describe("the finalizer's model"),
    finalizer_effort: text.describe("the finalizer's reasoning effort"),
    plugin_dir: listOf(text).describe("a plugin folder for Claude Code to load beside the installed ones"),
    scope: listOf(text).describe("what the fixer may change, as globs from the repository's root"),
    protect: listOf(text).describe("what no agent may change or be shown, beside .env* and the config"),
    max_rounds: z.number().int().min(1).max(MAX_ROUNDS).describe("the most fix rounds, 1 to 20 (default: 5)"),
    block_at: severity.describe("the lowest severity that blocks (default: major)"),
    late_block_at: severity.describe("the lowest severity that blocks in untouched code after the second review"),
    check: listOf(text).describe("a command that must pass"),
    check_dir: text.describe("the folder in which checks and pins run (default: the repository's root)"),
    check_timeout: positive.describe("seconds that a check may take (default: 600)"),
    check_report: text.describe("a JUnit or TAP file that the check writes"),
    known_failures: z.boolean().describe("set aside the tests that fail from the start"),
    pin_command: text.describe("a command that runs only the tests in {files}"),
    require_pins: z.boolean().describe("demand a proven test for every fix beyond docs"),
    test_files: listOf(text).describe("globs of the test files (default: found by convention)"),
    max_cost: positive.describe("halt once the run has cost this many US dollars"),
    max_tokens: positive.describe("halt once the run has used this many tokens"),
    max_minutes: positive.describe("halt once the run has taken this many minutes"),
    call_timeout: positive.describe("seconds that one agent's call may take (default: 1800)"),
    rate_limit_wait: z.number().min(0).describe("minutes to wait out a rate limit before halting (default: 0)"),
    finalize: z
      .strictObject({ version_bump: z.boolean(), narration_strip: z.boolean(), docs_pass: z.boolean() })
      .partial()
      .describe("the parts of the finalize pass"),
    branch: z.boolean().describe("work in a worktree of its own, with a commit for each round"),
    with_uncommitted: z.boolean().describe("take uncommitted work along to the branch"),
    setup: text.describe("a command that prepares the branch's worktree"),
    link: listOf(text).describe("an ignored folder to link into the branch's worktree, such as node_modules"),
    open_pr: z.boolean().describe("push the last branch and open a draft pull request"),
    base: text.describe("the branch that changes are compared with (default: detected)"),
  })
  .partial();
export type Options = z.infer<typeof optionsSchema>;
