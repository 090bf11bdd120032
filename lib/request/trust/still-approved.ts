import { relative } from "node:path";
import type { Run } from "../../engine/state/run.ts";
import { InputError } from "../../errors.ts";
import { commandsIn, untrustedCommands } from "./trust.ts";
import { trustedCommit } from "./trusted-commit.ts";

/**
 * A ledger may have been written inside the host's sandbox, and a hook runs outside it. So the hook
 * takes no command, and no plugin folder, on the ledger's word. `approved` are those that the caller knows from elsewhere.
 */
export async function assertStillApproved(
  { repo_root: root, settings }: Run,
  commands: readonly string[],
  pluginDirs: readonly string[] = [],
  approved: readonly string[] = [],
): Promise<void> {
  const spellings = (folder: string) => [folder, relative(root, folder), `./${relative(root, folder)}`];
  const wanted = [
    ...commands.map((command) => [command]),
    ...pluginDirs.map((folder) => commandsIn({ plugin_dir: spellings(folder) })),
  ].filter((lines) => !lines.some((line) => approved.includes(line)));
  if (wanted.length === 0) return;
  const trusted = await trustedCommit(root, settings.mode === "review" ? "branch" : "checkout", {});
  const refused = await untrustedCommands(root, wanted.flat(), trusted?.commit ?? null);
  const [command] = wanted.find((lines) => lines.every((line) => refused.includes(line))) ?? [];
  if (command !== undefined)
    throw new InputError(`${JSON.stringify(command)} is not approved, so it was not run.`, "Approve it and run again.");
}
