import picocolors from "picocolors";
import { jsonText, printable } from "../text.ts";

/** Colours for a terminal, and none for a pipe or under NO_COLOR. */
export function coloursFor(stream: NodeJS.WriteStream) {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isForced = Boolean(FORCE_COLOR) && FORCE_COLOR !== "0";
  return picocolors.createColors(!NO_COLOR && (isForced || (Boolean(stream.isTTY) && TERM !== "dumb")));
}

/** Lines for stdout, with any control character in them shown rather than obeyed. */
export function print(...lines: string[]): void {
  process.stdout.write(`${printable(lines.join("\n"))}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(jsonText(value));
}

export function warn(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}
