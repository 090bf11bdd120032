import type { Command } from "commander";
import { InputError } from "../../errors.ts";
import { allowCommand, disallowCommand } from "../../request/trust/trust.ts";
import { allowedCommands } from "../../request/trust/trust-store.ts";
import { homeRepository } from "../../store/locate.ts";
import { print } from "../../system/output.ts";

const HELP = `
A command from a workflow's arguments or an uncommitted config runs only once you have approved it here. Approvals are
kept outside the repository, in your own config folder. With no command, this lists them.

Examples:
  code-improver allow 'npm test'
  code-improver allow codex
  code-improver allow --remove 'npm test'`;

export function define(command: Command): void {
  command
    .argument("[command]", "the command line, in quotes")
    .option("--remove", "withdraw the approval")
    .addHelpText("after", HELP)
    .action(async (line: string | undefined, { remove }: { remove?: boolean }) => {
      const root = (await homeRepository(process.cwd()))?.root ?? process.cwd();
      if (remove) {
        if (line === undefined || !(await disallowCommand(root, line))) {
          throw new InputError("That is not an approved command.", "`code-improver allow` lists those that are.");
        }
        print(`No longer allowed in ${root}: ${line}`);
      } else if (line === undefined) {
        const allowed = await allowedCommands(root);
        print(...(allowed.length > 0 ? allowed : [`No command has been approved for ${root}.`]));
      } else {
        await allowCommand(root, line);
        print(`Allowed in ${root}: ${line}`);
      }
    });
}
