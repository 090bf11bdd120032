import type { Command } from "commander";
import { SPEC_FORMS } from "../../agents/client-table.ts";
import { planImprove } from "../../request/plan-improve.ts";
import { addLoopFlags, optionsFromFlags, runFlags } from "../flags.ts";
import { runAndShow } from "../run-to-end.ts";

const HELP = `
A SPEC is ${SPEC_FORMS}.

Examples:
  code-improver run src --reviewer claude --scope 'src/**' --scope 'tests/**' --check 'npm test'
  code-improver run src --reviewer codex --reviewer 'command:biome lint --reporter=sarif src'
  code-improver run src --reviewer claude --decision 'Keep the old flag; it is documented.'`;

export function define(command: Command): void {
  addLoopFlags(command.argument("<target>", "the folder to improve"), ["base"])
    .addHelpText("after", HELP)
    .action(async (target: string, flags: Record<string, unknown>) => {
      const run = runFlags(flags);
      const options = optionsFromFlags(flags);
      const plan = await planImprove({ ...run, cwd: process.cwd(), target, options, source: "flags" }, "checkout");
      process.exitCode = await runAndShow(plan, run);
    });
}
