import type { Command } from "commander";
import * as z from "zod";
import { awaitRun } from "../../claude-code/workflow/await-run.ts";
import { currentRound, phaseOf } from "../../engine/state/phase.ts";
import { InputError } from "../../errors.ts";
import { EXIT } from "../../report/exit-codes.ts";
import { print, printJson } from "../../system/output.ts";
import { showResult } from "../summary.ts";

const HELP = `
Exits with the outcome's code; with 5 if the run is still going, so call it again; with 4 if it never started.

Examples:
  code-improver wait
  code-improver wait --token cart-7f3 --json`;

const flagsSchema = z.object({
  token: z.string().optional(),
  json: z.boolean().optional(),
  timeout: z.coerce.number().min(0),
});

export function define(command: Command): void {
  command
    .option("--token <word>", "wait for the run that was given this token, and no earlier one")
    // Claude Code moves a command to the background after two minutes.
    .option("--timeout <seconds>", "how long to wait", "90")
    .option("--json", "print one JSON document")
    .addHelpText("after", HELP)
    .action(async (given: unknown) => {
      const flags = flagsSchema.safeParse(given).data;
      if (!flags) throw new InputError("--timeout is no number of seconds.", "Give one, or leave it out.");
      const { result, ledger } = await awaitRun(process.cwd(), flags.token, Date.now() + flags.timeout * 1000);
      if (result) {
        process.exitCode = showResult(result, { json: flags.json, mode: ledger?.run.settings.mode });
        return;
      }
      const now = ledger
        ? { run_id: ledger.run.id, phase: phaseOf(ledger), round: currentRound(ledger) }
        : { run_id: "", phase: "starting", round: 0 };
      if (flags.json) printJson({ running: true, ...now });
      else if (ledger) print(`Run ${now.run_id} is still going: round ${now.round}, ${now.phase}. Wait again.`);
      else print("The workflow has been launched, and its run has not started yet. Wait again.");
      process.exitCode = EXIT.stillRunning;
    });
}
