import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { InputError } from "../../errors.ts";
import { CONFIG_FILE } from "../../request/config/options.ts";
import { proposeCheck } from "../../request/config/propose-check.ts";
import { configTemplate } from "../../request/config/template.ts";
import { homeRepository } from "../../store/locate.ts";
import { writeAtomic } from "../../system/files.ts";
import { print } from "../../system/output.ts";

export function define(command: Command): void {
  command.addHelpText("after", "\nExample:\n  code-improver init && git add .code-improver.yaml").action(async () => {
    const root = (await homeRepository(process.cwd()))?.root ?? process.cwd();
    const path = join(root, CONFIG_FILE);
    if (lstatSync(path, { throwIfNoEntry: false }))
      throw new InputError(`${path} exists already.`, "Edit it, or move it away to start anew.");
    const check = await proposeCheck(root);
    writeAtomic(path, configTemplate(check));
    print(
      `Wrote ${path}.`,
      check ? `Proposed check: ${check}` : "No test command was found: name yours under `check`.",
      "Read it and commit it. Commands in it run only as committed.",
    );
  });
}
