import type { Command } from "commander";
import { print } from "../../system/output.ts";

/** Where the user can be asked, the plugin's hook puts Claude Code's own prompt in this command's place. */
export function define(command: Command): void {
  command
    .description("have Claude Code ask the user to approve a run")
    .argument("<arguments>", "the workflow's arguments, as JSON")
    .action(() =>
      print(
        "Nothing was approved. That takes Claude Code in a terminal, in a mode that asks, with transcripts and the plugin's hooks on and this command run alone.",
        "Start the workflow all the same: its agents then work under the user's permission rules.",
      ),
    );
}
