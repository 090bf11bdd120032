import type { Command } from "commander";
import { DEFAULT_FIXER } from "../../engine/state/agent-spec.ts";
import { preparePlan } from "../../request/plan/prepare.ts";
import { planSubject } from "../../request/plan/subject.ts";
import { addOptionFlags, addRunFlags, runFlags } from "../flags.ts";
import { addPlanFlags, planRequest } from "../mode-flags.ts";
import { runAndShow } from "../run-to-end.ts";

const HELP = `
The fixer drafts and revises the plan, and may change nothing else. The reviewer defaults to codex when it is installed,
and otherwise to claude. Put -- before a topic that starts with a dash.

Examples:
  code-improver plan 'add coupons to the cart'
  code-improver plan --from-draft --rounds 2 --reviewer claude
  code-improver plan --from-draft --decision 'Coupons never stack.'`;

export function define(command: Command): void {
  addOptionFlags(addRunFlags(addPlanFlags(command.argument("[topic...]", "what to plan"))), "plan")
    .addHelpText("after", HELP)
    .action(async (words: string[], flags: Record<string, unknown>) => {
      const request = planRequest(words.join(" "), flags, "flags");
      const plan = await preparePlan(request, await planSubject(request), DEFAULT_FIXER);
      process.exitCode = await runAndShow(plan, runFlags(flags));
    });
}
