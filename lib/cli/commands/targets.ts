import type { Command } from "commander";
import { requireRepository } from "../../store/locate.ts";
import { print } from "../../system/output.ts";
import { matrixOf, matrixText } from "../ci/matrix.ts";

const HELP = `
Prints {"include":[{"target":…,"name":…}]} on one line. Each name is fit for an artifact.

Example:
  code-improver targets 'plugins/*' '!plugins/legacy'`;

export function define(command: Command): void {
  command
    .argument("<globs...>", "globs of folders; one that starts with ! takes folders out")
    .addHelpText("after", HELP)
    .action(async (globs: string[]) => {
      await requireRepository();
      print(matrixText(await matrixOf(process.cwd(), globs)));
    });
}
