// biome-ignore lint/style/noRestrictedImports: shlex is pure, so the engine and the workflow may reach it.
export { quote as shellWord } from "shlex";

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** The first few items, and a count of the rest. */
export function listSome(items: readonly string[], most = 10): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export function clip(text: string, most: number): string {
  if (text.length <= most) return text;
  // Half of a surrogate pair is no valid text, and a vendor may refuse it.
  const kept = text.slice(0, most).replace(/[\uD800-\uDBFF]$/, "");
  return `${kept}… [${plural(text.length - kept.length, "more character")}]`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Text as it would be had it been saved with no byte-order mark and with Unix line ends. */
export function cleanText(text: string): string {
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

function jsonEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Shows control characters and direction overrides instead of letting a terminal obey them. Line breaks and tabs stay. */
export function printable(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, jsonEscape);
}

/**
 * Text that a CI runner will only print. GitHub's obeys a line that starts with `::`, and `##[` anywhere in one; others
 * have a word before the bracket. `spell` gives the harmless spelling of the character that would complete the sign.
 */
export function defused(text: string, spell = (character: string) => ` ${character}`): string {
  return text
    .replace(/(##[a-z]*)\[/gi, (_, start) => start + spell("["))
    .replace(/(?<![^\r\n])((?:[^\S\r\n\ufeff]|\p{Cf})*:\p{Cf}*):/gu, (_, start) => start + spell(":"));
}

/** JSON with the same value, in which nothing is left for a terminal or a CI runner to obey. */
export function jsonText(value: unknown, indent = 2): string {
  return `${defused(printable(JSON.stringify(value, null, indent)), jsonEscape)}\n`;
}

/** A Markdown fence that the text cannot close. */
export function fenced(text: string, label = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${label}\n${text.replace(/\n$/, "")}\n${fence}`;
}

/** `42s`, `3m 05s`, `1h 02m`. */
export function duration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const padded = (count: number) => String(count % 60).padStart(2, "0");
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${padded(seconds)}s` : `${Math.floor(minutes / 60)}h ${padded(minutes)}m`;
}

/** Joins what is there with blank lines. */
export function paragraphs(parts: readonly (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** Undefined for what is not JSON. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch {
    return undefined;
  }
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
