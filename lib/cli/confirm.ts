import { createInterface } from "node:readline";
import { InputError } from "../errors.ts";
import { printable } from "../text.ts";

/**
 * Asks at the terminal. Anything but a yes is a no, and Ctrl-C or Ctrl-D ends the command. A pipe is never read: it may stay open
 * for ever, and an agent could answer through it for the user.
 */
export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY)
    throw new InputError("Nothing was changed, since there is no terminal to ask in.", "Add --yes to go ahead.");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string | null>((resolve) => {
    terminal.once("close", () => resolve(null));
    terminal.question(`${printable(question)} [y/N] `, resolve);
  });
  terminal.close();
  if (answer === null) throw new InputError("Nothing was changed, since no answer came.", "Run it again to go ahead.");
  return /^y(es)?$/i.test(answer.trim());
}
