import { resolve } from "node:path";
import type { Command } from "commander";
import { proposeCheck } from "../../request/config/propose-check.ts";
import { readConfig } from "../../request/config/read-config.ts";
import { scopeOfChange } from "../../request/targets/pr-scope.ts";
import { pathWithin } from "../../system/files.ts";
import { trackedFiles } from "../../system/git/listings.ts";
import { findRepository } from "../../system/git/repository.ts";
import { printJson } from "../../system/output.ts";
import { enclosingPlugin } from "../../system/plugin-manifest.ts";

export function define(command: Command): void {
  command
    .description("print the scope and the checks to propose to the user, and the config's reviewer")
    .argument("[target]", "the folder to improve", ".")
    .action(async (given: string) => {
      const repository = await findRepository(process.cwd());
      const root = repository?.root ?? process.cwd();
      const config = await readConfig(root);
      const target = pathWithin(root, resolve(given)) ?? ".";
      const folder = enclosingPlugin(root, target) ?? target;
      const tracked = repository ? await trackedFiles(root) : [];
      printJson({
        scope: config.scope ?? (folder === "." ? ["**"] : scopeOfChange([`${folder}/any`], tracked)),
        check: config.check ?? [await proposeCheck(root)].filter(Boolean),
        reviewer: config.reviewer,
      });
    });
}
