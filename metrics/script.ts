import { type Command, CommanderError, InvalidArgumentError } from "commander";
import { InputError } from "../lib/errors.ts";
import { EXIT } from "../lib/report/exit-codes.ts";
import { warn } from "../lib/system/output.ts";

/** Runs one of the measuring scripts. Bad usage ends it with a message rather than a stack. */
export async function runScript(program: Command): Promise<void> {
  try {
    await program.exitOverride().parseAsync();
  } catch (error) {
    if (error instanceof InputError) warn(error.message);
    else if (!(error instanceof CommanderError)) throw error;
    else if (error.exitCode === 0) return;
    process.exitCode = EXIT.usage;
  }
}

export function countOf(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1 up.");
}
