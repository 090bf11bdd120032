import { Argument, type Command } from "commander";
import { InputError, messageOf } from "../../errors.ts";
import { EXIT } from "../../report/exit-codes.ts";
import { reportStep } from "../ci/action-report.ts";
import { runStep } from "../ci/action-run.ts";
import { annotate } from "../ci/github.ts";

export function define(command: Command): void {
  command
    .addArgument(new Argument("<step>", "the step of action.yml").choices(["run", "report"]))
    .action(async (step: string) => {
      const { env } = process;
      try {
        if (step === "run") await runStep(env);
        else if (env.CODE_IMPROVER_JOB) process.exitCode = await reportStep(env.CODE_IMPROVER_JOB, env);
        else throw new InputError("The action's first step did not start.", "See its log; it needs Node 20 or later.");
      } catch (error) {
        // An error may quote a finding or a file's name, so it too must be escaped.
        annotate("error", messageOf(error), { title: "code-improver" });
        process.exitCode = error instanceof InputError ? EXIT.usage : EXIT.halted;
      }
    });
}
