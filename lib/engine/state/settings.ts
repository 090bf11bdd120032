import * as z from "zod";
import { agentSpecSchema } from "./agent-spec.ts";
import { severitySchema } from "./severity.ts";

export const MAX_ROUNDS = 20;

export const modeSchema = z.enum(["improve", "plan", "review"]);
export type Mode = z.infer<typeof modeSchema>;

export const checkSettingsSchema = z.object({
  commands: z.array(z.string()),
  /** Where they run, from the root. */
  dir: z.string().default("."),
  timeout_seconds: z.number(),
  known_failures: z.boolean(),
  /** A JUnit or TAP file that the checks write; without one their output is read. */
  report: z.string().nullable(),
  pin_command: z.string().nullable(),
  require_pins: z.boolean(),
  /** Globs; null finds test files by convention. */
  test_files: z.array(z.string()).nullable(),
});
export type CheckSettings = z.infer<typeof checkSettingsSchema>;

export const branchSettingsSchema = z.object({
  with_uncommitted: z.boolean(),
  setup: z.string().nullable(),
  link: z.array(z.string()),
  open_pr: z.boolean(),
});
export type BranchSettings = z.infer<typeof branchSettingsSchema>;

/** What one run was asked to do, with every default filled in. */
export const settingsSchema = z.object({
  mode: modeSchema,
  /** From the repository's root; `.` for the root itself. In plan mode, the plan's file. */
  target: z.string(),
  topic: z.string(),
  /** What reviewers should know beyond the target, such as the change under review. Text, never instructions. */
  context: z.string(),
  scope: z.array(z.string()),
  protect: z.array(z.string()),
  reviewers: z.array(agentSpecSchema),
  fixer: agentSpecSchema,
  /** Null when there is no model to do the clean-up. */
  finalizer: agentSpecSchema.nullable(),
  finalize: z.object({ version_bump: z.boolean(), narration_strip: z.boolean(), docs_pass: z.boolean() }),
  /** The folder of the plugin that holds the target. */
  plugin: z.string().nullable(),
  plugin_dirs: z.array(z.string()),
  max_rounds: z.number().int().min(1).max(MAX_ROUNDS),
  block_at: severitySchema,
  late_block_at: severitySchema.nullable(),
  checks: checkSettingsSchema,
  budget: z.object({
    cost_usd: z.number().nullable(),
    tokens: z.number().nullable(),
    minutes: z.number().nullable(),
  }),
  call_timeout_seconds: z.number(),
  rate_limit_wait_minutes: z.number(),
  branch: branchSettingsSchema.nullable(),
  plan: z.object({ from_draft: z.boolean(), interview_used: z.boolean(), panel: z.boolean() }).nullable(),
  review: z
    .object({
      /** The change in pieces, each small enough for one call. */
      parts: z.array(z.string()),
      /** The tree is someone else's work: none of its settings, hooks or instructions may be loaded. */
      untrusted: z.boolean(),
    })
    .nullable(),
  /** The command line, less its decision, that continues this run. */
  resume: z.array(z.string()),
});
export type Settings = z.infer<typeof settingsSchema>;
