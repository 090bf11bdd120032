import type { Command } from "commander";
import { planPr } from "../../request/plan-pr.ts";
import { addLoopFlags, optionsFromFlags, runFlags } from "../flags.ts";
import { runAndShow } from "../run-to-end.ts";

const HELP = `
The reviewer defaults to skill:pr-review-toolkit:review-pr. The scope defaults to the changed files' folders and the
project's test folders. Commands in .code-improver.yaml count only as committed at the base.

Examples:
  code-improver pr --check 'npm test'
  code-improver pr develop --reviewer codex`;

export function define(command: Command): void {
  addLoopFlags(command.argument("[base]", "the branch to compare with (default: detected)"))
    .addHelpText("after", HELP)
    .action(async (base: string | undefined, flags: Record<string, unknown>) => {
      const run = runFlags(flags);
      const options = optionsFromFlags({ base, ...flags });
      const plan = await planPr({ ...run, cwd: process.cwd(), options, source: "flags" });
      process.exitCode = await runAndShow(plan, run);
    });
}
