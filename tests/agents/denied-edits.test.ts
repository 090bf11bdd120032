import { describe, expect, it } from "vitest";
import { deniedByClaude, deniedByCodex } from "../../lib/agents/denied-edits.ts";

const failedEdit = (content) => [
  { message: { content: [{ id: "1", name: "Edit", input: { file_path: "/r/a.js" } }] } },
  { message: { content: [{ tool_use_id: "1", is_error: true, content }] } },
];

describe("an edit of Claude's that failed", () => {
  it.each([
    "Claude requested permissions to write to /r/a.js, but you haven't granted it yet.",
    "<tool_use_error>File is in a directory that is denied by your permission settings.</tool_use_error>",
    "The user doesn't want to proceed with this tool use. The tool use was rejected.",
  ])("was denied: %s", (said) => {
    expect(deniedByClaude(failedEdit(said))).toEqual(["/r/a.js"]);
  });

  it.each([
    '<tool_use_error>String to replace not found in file.\nString: throw new Error("Permission denied")</tool_use_error>',
    "<tool_use_error>File does not exist. Did you mean permissions.js?</tool_use_error>",
  ])("was not denied, though the error quotes such words: %s", (said) => {
    expect(deniedByClaude(failedEdit(said))).toEqual([]);
  });
});

describe("a command of Codex's", () => {
  const denied = (output) => deniedByCodex([{ item: { aggregated_output: output } }], "/r");

  it.each([
    "bash: line 1: .agents/skills/x/SKILL.md: Read-only file system",
    "touch: cannot touch ‘/r/.agents/skills/x/SKILL.md’: Operation not permitted",
    "OSError: [Errno 30] Read-only file system: '.agents/skills/x/SKILL.md'",
    "Error: EROFS: read-only file system, open '/r/.agents/skills/x/SKILL.md'",
  ])("was denied a protected file: %s", (output) => {
    expect(denied(`.codex/config.toml\n${output}\n`)).toEqual([".agents/skills/x/SKILL.md"]);
  });

  it("was denied nothing that a fix needs when git or a cache could not be written", () => {
    expect(denied("'/r/.git/index.lock': Read-only file system\n/home/u/.npm: Read-only file system")).toEqual([]);
  });
});
