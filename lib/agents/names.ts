const OFFICIAL_MARKETPLACE = "claude-plugins-official";
const OFFICIAL_PLUGINS = ["plugin-dev", "pr-review-toolkit"];

/** What a name may stand for. A whole name wins over one that lacks its plugin's prefix; several are ambiguous. */
export function matchName(name: string, available: readonly string[]): string[] {
  const bare = name.trim().replace(/^\//, "");
  if (available.includes(bare)) return [bare];
  const wanted = bare.toLowerCase();
  const names = [...new Set(available)];
  const whole = names.filter((each) => each.toLowerCase() === wanted);
  return whole.length > 0 ? whole : names.filter((each) => each.toLowerCase().endsWith(`:${wanted}`));
}

/** How to get an agent or a skill. */
export function installHint({ kind, name }: { kind: string; name: string }): string {
  // The name may be a model's, and the user may paste the command.
  const plugin = /^\/?(\w[\w.-]*):/.exec(name)?.[1];
  if (!plugin) return `Check the name, install the plugin that provides it, or add it under .claude/${kind}s/.`;
  if (!OFFICIAL_PLUGINS.includes(plugin)) {
    return `Check the name, or install its plugin with \`claude plugin install ${plugin}@<marketplace>\`.`;
  }
  return (
    `Install it with \`claude plugin install ${plugin}@${OFFICIAL_MARKETPLACE}\`, ` +
    `after \`claude plugin marketplace add anthropics/${OFFICIAL_MARKETPLACE}\` if that marketplace is missing.`
  );
}
