import type { SpecOption } from "../../agents/parse-spec.ts";
import { parseSpec } from "../../agents/parse-spec.ts";
import { InputError } from "../../errors.ts";
import type { Options } from "../config/options.ts";
import { readAllowed, updateAllowed } from "./trust-store.ts";
import { committedConfig } from "./trusted-commit.ts";

export async function allowCommand(root: string, command: string): Promise<void> {
  if (command.trim() === "") throw new InputError("The command to allow is empty.", "Give it in quotes.");
  await updateAllowed(root, (commands) => [...new Set([...commands, command.trim()])]);
}

/** False if the command was not allowed in the first place. */
export async function disallowCommand(root: string, command: string): Promise<boolean> {
  if (!(await readAllowed(root)).includes(command.trim())) return false;
  await updateAllowed(root, (commands) => commands.filter((allowed) => allowed !== command.trim()));
  return true;
}

export function allowedCommands(root: string): Promise<string[]> {
  return readAllowed(root);
}

/** Everything in the options that makes us run something. */
export function commandsIn(options: Options): string[] {
  const specs = [...(options.reviewer ?? []), options.fixer, options.finalizer];
  const agents = specs.map((spec) => spec && commandOf(spec));
  // A plugin can start servers of its own, and a pull request needs a push.
  const others = [
    ...(options.plugin_dir ?? []).map((folder) => `claude --plugin-dir ${folder}`),
    options.open_pr ? "gh pr create" : undefined,
  ];
  const commands = [...(options.check ?? []), options.pin_command, options.setup, ...agents, ...others];
  return [...new Set(commands.flatMap((command) => command?.trim() || []))];
}

/** Those of `wanted` that are neither in the config committed at `trustedRef` nor allowed by the user. */
export async function untrustedCommands(
  root: string,
  wanted: readonly string[],
  trustedRef: string | null,
): Promise<string[]> {
  if (wanted.length === 0) return [];
  const committed = trustedRef === null ? [] : commandsIn(await committedConfig(root, trustedRef));
  const rest = wanted.filter((command) => !committed.includes(command.trim()));
  const allowed = rest.length > 0 ? await readAllowed(root) : [];
  return [...new Set(rest.filter((command) => !allowed.includes(command.trim())))];
}

function commandOf(option: SpecOption): string | undefined {
  const spec = parseSpec(option);
  if (spec.kind === "codex") return spec.kind;
  return spec.kind === "command" ? spec.command : undefined;
}
