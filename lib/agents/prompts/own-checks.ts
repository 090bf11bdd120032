import { join } from "node:path";
import { shellWord } from "../../text.ts";
import { listed } from "./common.ts";

/** The shell lines that run the checks in their folder, for a shell that is in `cwd`. */
export function checkLines(root: string, dir: string, commands: readonly string[], cwd: string | null): string[] {
  const folder = join(root, dir);
  return commands.map((command) => `${cwd === folder ? "" : `cd ${shellWord(folder)} && `}${command.trim()}`);
}

export function ownChecksSection(lines: readonly string[]): string | null {
  return listed(
    "You may run these checks yourself with Bash, to see your work through. Give each alone and exactly as written, with no pipe, redirection or further argument",
    lines,
  );
}
