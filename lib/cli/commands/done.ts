import type { Command } from "commander";
import { defineEndCommand } from "../end-command.ts";

export function define(command: Command): void {
  defineEndCommand(command, "force-done");
}
