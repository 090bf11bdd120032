import { stringify } from "yaml";
import { type Options, optionsSchema } from "./options.ts";

export { proposeCheck } from "./propose-check.ts";

const EXAMPLES: Required<Options> = {
  reviewer: ["claude", "codex"],
  fixer: "claude",
  finalizer: "claude",
  reviewer_model: "opus",
  reviewer_effort: "high",
  fixer_model: "sonnet",
  fixer_effort: "medium",
  finalizer_model: "haiku",
  finalizer_effort: "low",
  plugin_dir: ["../my-plugin"],
  scope: ["src/**", "tests/**"],
  protect: ["secrets/**"],
  max_rounds: 5,
  block_at: "major",
  late_block_at: "critical",
  check: ["npm test"],
  check_dir: "packages/web",
  check_timeout: 600,
  check_report: "reports/junit.xml",
  known_failures: true,
  pin_command: "node --test {files}",
  require_pins: true,
  test_files: ["tests/**"],
  max_cost: 5,
  max_tokens: 2_000_000,
  max_minutes: 60,
  call_timeout: 1800,
  rate_limit_wait: 30,
  finalize: { version_bump: false, narration_strip: true, docs_pass: true },
  branch: true,
  with_uncommitted: true,
  setup: "npm ci",
  link: ["node_modules"],
  open_pr: true,
  base: "main",
};

const HEADER = `## Settings for code-improver. Each key is also a flag, spelled with dashes, and the flag wins.
## Commit this file: the commands in it are trusted as they stand at HEAD.
## A SPEC is claude[:model], codex[:model], agent:<plugin:name>, skill:<plugin:name> or command:<shell line>.
## A model is one vendor's: opus as the reviewer_model leaves Codex on its own default, and codex:<model> chooses another.
## The values that are commented out are examples.
`;

/** A config that sets `check`, if there is one, and shows every other key in a comment. */
export function configTemplate(check: string | null): string {
  const entries = optionsSchema.keyof().options.map((key) => {
    const description = optionsSchema.shape[key].unwrap().description ?? key;
    const isSet = key === "check" && check !== null;
    const setting = stringify({ [key]: isSet ? [check] : EXAMPLES[key] }, { lineWidth: 0 });
    const sentence = `${description.charAt(0).toUpperCase()}${description.slice(1)}.`;
    return `## ${sentence}\n${isSet ? setting : setting.replace(/^(?=.)/gm, "# ")}`;
  });
  return [HEADER, ...entries].join("\n");
}
