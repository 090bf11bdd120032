import { clientOf } from "../../agents/client-table.ts";
import type { SpecOption } from "../../agents/parse-spec.ts";
import { parseSpec } from "../../agents/parse-spec.ts";
import { OPTION_ROWS } from "../../engine/state/option-table.ts";
import { InputError } from "../../errors.ts";
import type { Options } from "../config/options.ts";
import { allowedCommands, updateAllowed } from "./trust-store.ts";
import { committedConfig } from "./trusted-commit.ts";

export async function allowCommand(root: string, command: string): Promise<void> {
  if (command.trim() === "") throw new InputError("The command to allow is empty.", "Give it in quotes.");
  await updateAllowed(root, (commands) => [...new Set([...commands, command.trim()])]);
}

/** False if the command was not allowed in the first place. */
export async function disallowCommand(root: string, command: string): Promise<boolean> {
  if (!(await allowedCommands(root)).includes(command.trim())) return false;
  await updateAllowed(root, (commands) => commands.filter((allowed) => allowed !== command.trim()));
  return true;
}

/** Everything in the options that makes us run something. */
export function commandsIn(options: Options): string[] {
  const given = OPTION_ROWS.flatMap(({ key, approval }) =>
    [options[key] ?? []].flat().flatMap((value) => (value === false ? [] : { approval, value })),
  );
  const commands = [
    ...given.map(({ approval, value }) => (approval === "command" ? String(value) : undefined)),
    ...given.map(({ approval, value }) => (approval === "agent" ? commandOf(value as SpecOption) : undefined)),
    ...given.map(({ approval, value }) => (typeof approval === "function" ? approval(String(value)) : undefined)),
  ];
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
  const allowed = rest.length > 0 ? await allowedCommands(root) : [];
  return [...new Set(rest.filter((command) => !allowed.includes(command.trim())))];
}

function commandOf(option: SpecOption): string | undefined {
  const spec = parseSpec(option);
  return clientOf(spec)?.needsApproval === false ? undefined : (spec.command ?? spec.kind);
}
