import { expect, test } from "vitest";
import { isInstructionFile } from "../../lib/agents/clients/protected-paths.ts";

test.each([
  [".claude/skills/x/SKILL.md", true],
  [".claude/skills/x/scripts/run.py", true],
  ["web/.claude/agents/a.md", true],
  [".agents/skills/x/SKILL.md", true],
  [".claude/settings.json", false],
  [".claude/hooks/guard.sh", false],
  [".claude/skills/x/Hooks/hooks.json", false],
  [".claude/skills/x/.mcp.json", false],
  [".claude/skills/x/.claude-plugin/plugin.json", false],
  [".claude/skills/x/settings.local.json", false],
  [".git/.claude/skills/x/SKILL.md", false],
  [".codex/config.toml", false],
])("%s may be fixed on a copy: %s", (path, expected) => {
  expect(isInstructionFile(path)).toBe(expected);
});
