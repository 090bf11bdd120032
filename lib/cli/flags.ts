import { resolve } from "node:path";
import { type Command, Option } from "commander";
import * as z from "zod";
import { type Options, optionsSchema } from "../request/config/options.ts";
import { parseOptions } from "../request/config/read-config.ts";

type Key = keyof Options;
type Group = { heading: string; values: Partial<Record<Key, string>> };

/** The options under their headings in `--help`, each with the name of its value; a switch has none. */
const GROUPS = {
  reviewers: {
    heading: "Reviewers:",
    values: {
      reviewer: "spec...",
      reviewer_model: "name",
      reviewer_effort: "level",
      block_at: "severity",
      plugin_dir: "folder...",
    },
  },
  fixer: { heading: "Fixer:", values: { fixer: "spec", fixer_model: "name", fixer_effort: "level" } },
  loop: {
    heading: "The loop:",
    values: {
      scope: "glob...",
      protect: "glob...",
      max_rounds: "n",
      late_block_at: "severity",
      finalizer: "spec",
      finalizer_model: "name",
      finalizer_effort: "level",
    },
  },
  checks: {
    heading: "Checks:",
    values: {
      check: "command...",
      check_dir: "folder",
      check_timeout: "seconds",
      check_report: "file",
      known_failures: "",
      pin_command: "command",
      require_pins: "",
      test_files: "glob...",
    },
  },
  limits: {
    heading: "Limits:",
    values: { max_cost: "usd", max_tokens: "n", max_minutes: "n", call_timeout: "seconds", rate_limit_wait: "minutes" },
  },
  branch: {
    heading: "On a branch:",
    values: { branch: "", with_uncommitted: "", setup: "command", link: "folder...", open_pr: "" },
  },
  base: { heading: "Options:", values: { base: "ref" } },
} satisfies Record<string, Group>;
export type FlagGroup = keyof typeof GROUPS;

const NUMBERS = new Set(["n", "usd", "seconds", "minutes"]);
const FINALIZE_PARTS = {
  version_bump: "leave a plugin's version alone",
  narration_strip: "leave narration of the loop in",
  docs_pass: "leave the docs as the fixer left them",
};

const dashed = (key: string) => key.replaceAll("_", "-");
const camel = (key: string) => key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

export function addOptionFlags(command: Command, groups: readonly FlagGroup[]): Command {
  const descriptions = new Map(
    Object.entries(optionsSchema.shape).map(([key, schema]) => [key, schema.unwrap().description ?? ""]),
  );
  for (const { heading, values } of groups.map((name): Group => GROUPS[name])) {
    for (const [key, value] of Object.entries(values)) {
      command.addOption(flagFor(key, value, descriptions.get(key) ?? "").helpGroup(heading));
      // To switch off what the config switched on.
      if (value === "") command.addOption(new Option(`--no-${dashed(key)}`).hideHelp());
    }
  }
  for (const [key, description] of groups.includes("loop") ? Object.entries(FINALIZE_PARTS) : []) {
    command.addOption(new Option(`--${dashed(key)}`).hideHelp());
    command.addOption(new Option(`--no-${dashed(key)}`, description).helpGroup(GROUPS.loop.heading));
  }
  return command;
}

function flagFor(key: string, value: string, description: string): Option {
  if (value === "") return new Option(`--${dashed(key)}`, description);
  if (value.endsWith("...")) {
    const option = new Option(`--${dashed(key)} <${value.slice(0, -3)}>`, `${description} (repeatable)`);
    return option.argParser((item: string, earlier: string[] = []) => [...earlier, item]);
  }
  const option = new Option(`--${dashed(key)} <${value}>`, description);
  // What is no number stays text, for the schema to refuse by name.
  return NUMBERS.has(value)
    ? option.argParser((text) => (text.trim() === "" || Number.isNaN(Number(text)) ? text : Number(text)))
    : option;
}

/** The options among a command's parsed flags, validated as the config's are. */
export function optionsFromFlags(flags: Record<string, unknown>): Options {
  const pick = (keys: string[]) =>
    Object.fromEntries(keys.filter((key) => flags[camel(key)] !== undefined).map((key) => [key, flags[camel(key)]]));
  const given = { ...pick(Object.keys(optionsSchema.shape)), finalize: pick(Object.keys(FINALIZE_PARTS)) };
  const options = parseOptions(given, "The flags");
  return options.plugin_dir ? { ...options, plugin_dir: options.plugin_dir.map((folder) => resolve(folder)) } : options;
}

const runFlagsSchema = z.object({
  decision: z.string().optional(),
  fresh: z.boolean().optional(),
  out: z.string().optional(),
  token: z.string().optional(),
  resumeFrom: z.string().optional(),
  json: z.boolean().optional(),
});

/** The flags that concern one run only, and so have no config key. */
export function addRunFlags(command: Command): Command {
  return command
    .option("--decision <text>", "your ruling after an escalation, kept word for word")
    .option("--fresh", "end the open series and start from the tree as it is")
    .option("--out <folder>", "the run's folder (default: .code-improver/<target's name>)")
    .option("--token <word>", "a name by which `wait --token` finds this run")
    .option("--json", "print the result as one JSON document");
}

/** Every flag of the improve loop. */
export function addLoopFlags(command: Command): Command {
  addRunFlags(command).option(
    "--resume-from <folder>",
    "carry on from an artifact that `report --artifact` wrote, on any machine",
  );
  return addOptionFlags(command, ["reviewers", "fixer", "loop", "checks", "limits", "branch"]);
}

export function runFlags(flags: unknown): z.infer<typeof runFlagsSchema> {
  return runFlagsSchema.parse(flags);
}
