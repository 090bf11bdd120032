import type { Command } from "commander";
import { findSkills } from "../../request/targets/skill.ts";
import { printJson } from "../../system/output.ts";

export function define(command: Command): void {
  command
    .description("print the arguments that improve a skill, or the matches to choose from")
    .argument("<skill>", "its name, its folder or its SKILL.md")
    .action(async (skill: string) => {
      const matches = await findSkills(process.cwd(), skill);
      printJson(matches.length === 1 ? matches[0] : { matches });
    });
}
