import type { Command } from "commander";
import { cleanText } from "../../text.ts";

const FLAG = /(?<=^|\s)--([a-z][a-z-]*)?(?=[=\s]|$)/g;
const WORD = /^(?:=|\s+(?!--))(?:"(.*?)"|'(.*?)'|(\S+))(?=\s|$)/s;

/**
 * Takes a command's own flags out of what followed a slash command, wherever they stand before a lone `--`. The rest is
 * no shell text, and is kept as it was typed: quotes, line breaks and other programs' flags too.
 */
export function splitArguments(typed: string, command: Command): { flags: string[]; rest: string } {
  const text = cleanText(typed);
  const flags: string[] = [];
  let rest = "";
  let done = 0;
  for (const { 0: flag, index } of text.matchAll(FLAG)) {
    if (index < done) continue;
    const before = text.slice(done, index);
    const after = text.slice(index + flag.length);
    // In the middle of a topic it is a dash.
    if (flag === "--" && `${rest}${before}`.trim() === "") return { flags, rest: after.trim() };
    const option = command.options.find(({ long }) => long === flag);
    if (!option || (!option.required && after.startsWith("="))) continue;

    const value = option.required ? (option.flags.endsWith("<text>") ? sentenceOf(command) : WORD).exec(after) : null;
    flags.push(option.required ? `${flag}=${value?.slice(1).join("") ?? ""}` : flag);
    rest += before.replace(/[ \t]+$/, "");
    done = index + flag.length + (value?.[0].length ?? 0);
  }
  return { flags, rest: (rest + text.slice(done)).trim() };
}

/**
 * Nobody quotes a sentence in a chat, or escapes the quotes inside one. So it runs to the command's next flag, and
 * ends at an earlier quote only if none closes it there.
 */
function sentenceOf({ options }: Command): RegExp {
  const ownFlag = String.raw`(?:${options.map(({ long }) => long).join("|")})(?:[=\s]|$)`;
  const end = String.raw`(?=\s+${ownFlag}|\s*$)`;
  const forms = [`"(.*?)"${end}`, `'(.*?)'${end}`, `"(.*?)"`, `'(.*?)'`, String.raw`(\S.*?)${end}`];
  return new RegExp(String.raw`^(?:=|\s+(?!${ownFlag}))(?:${forms.join("|")})(?=\s|$)`, "s");
}
