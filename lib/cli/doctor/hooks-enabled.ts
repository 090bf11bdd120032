import { homedir } from "node:os";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { namesIn, textOf } from "../../system/disk.ts";
import { cleanText } from "../../text.ts";
import { type Check, failed, ok } from "./check.ts";

const NAME = "Hooks enabled";
const WITHOUT_HOOKS = "The command line works without hooks.";

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

const flag = z.boolean().optional().catch(undefined);
const settingsSchema = z
  .object({
    disableAllHooks: flag,
    allowManagedHooksOnly: flag,
    enabledPlugins: z.record(z.string(), z.unknown()).catch({}),
  })
  .catch({ enabledPlugins: {} });
type Settings = z.infer<typeof settingsSchema>;

/** Reads Claude Code's settings files. A flag or a policy that is not in a file cannot be seen from here. */
export function checkHooksEnabled(
  project: string,
  managedFolder = MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code",
): Check {
  const dropIns = join(managedFolder, "managed-settings.d");
  const managed = [
    join(managedFolder, "managed-settings.json"),
    ...namesIn(dropIns)
      .filter((name) => name.endsWith(".json"))
      .sort()
      .map((name) => join(dropIns, name)),
  ];
  const own = [
    join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "settings.json"),
    join(project, ".claude", "settings.json"),
    join(project, ".claude", "settings.local.json"),
  ];

  const disabling = fileThatSets([...own, ...managed], ({ disableAllHooks }) => disableAllHooks);
  if (disabling) return failed(NAME, `disableAllHooks is true in ${disabling}. Remove it. ${WITHOUT_HOOKS}`);
  const policy = fileThatSets(managed, ({ allowManagedHooksOnly }) => allowManagedHooksOnly);
  if (policy) {
    const remedy = "Ask its owner to enable this plugin there.";
    return failed(NAME, `allowManagedHooksOnly is true in ${policy}. ${remedy} ${WITHOUT_HOOKS}`);
  }
  const switchedOff = fileThatSets([...own, ...managed], isPluginOff);
  return switchedOff
    ? failed(NAME, `The plugin is disabled in ${switchedOff}. Run \`claude plugin enable code-improver\`.`)
    : ok(NAME, "no settings file turns them off");
}

/** The last file that gives a value wins; it is returned if that value is true. */
function fileThatSets(files: readonly string[], read: (settings: Settings) => boolean | undefined): string | null {
  const values = files.map((file) => ({ file, value: read(settingsSchema.parse(parse(cleanText(textOf(file))))) }));
  const last = values.findLast(({ value }) => value !== undefined);
  return last?.value ? last.file : null;
}

function isPluginOff({ enabledPlugins }: Settings): boolean | undefined {
  const ours = Object.entries(enabledPlugins).filter(([name]) => name.startsWith("code-improver@"));
  return ours.length > 0 ? ours.every(([, isOn]) => isOn === false) : undefined;
}
