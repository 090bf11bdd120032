import type { Command } from "commander";
import { requireRepository } from "../../store/locate.ts";
import { print } from "../../system/output.ts";
import { confirm } from "../confirm.ts";
import { takeInventory } from "../lifecycle/inventory.ts";
import { countOf, isEmpty, rollBack, warningOf } from "../lifecycle/rollback.ts";

const HELP = `
It changes no source file. To take a run's changes back, use \`code-improver undo\` first.

Examples:
  code-improver rollback --dry-run
  code-improver rollback --yes`;

export function define(command: Command): void {
  command
    .option("--dry-run", "show what would be deleted, and delete nothing")
    .option("-y, --yes", "do not ask")
    .addHelpText("after", HELP)
    .action(async ({ dryRun, yes }: { dryRun?: boolean; yes?: boolean }) => {
      const repository = await requireRepository();
      // The worktree that this command was started in may be about to go.
      process.chdir(repository.root);
      const found = await takeInventory(repository);
      if (isEmpty(found)) return print("Nothing to delete.", ...found.spared.map((what) => `Left alone: ${what}.`));

      print(...warningOf(found));
      if (dryRun) return print("Nothing was deleted (--dry-run).");
      if (yes || (await confirm("Delete it all?")))
        return print(`Deleted ${countOf(await rollBack(repository, found))}.`);
      print("Nothing was deleted.");
      process.exitCode = 1;
    });
}
