import picocolors from "picocolors";
import { defused, jsonText, printable } from "../text.ts";

/** Colours for a terminal, and none for a pipe or under NO_COLOR. */
export function coloursFor(stream: NodeJS.WriteStream) {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isForced = Boolean(FORCE_COLOR) && FORCE_COLOR !== "0";
  return picocolors.createColors(!NO_COLOR && (isForced || (Boolean(stream.isTTY) && TERM !== "dumb")));
}

/** All that a command prints goes through here, since any of it may land in a CI runner's log. Colours are kept. */
export function write(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(defused(text));
}

/** Lines for stdout, with any control character in them shown rather than obeyed. */
export function print(...lines: string[]): void {
  write(`${printable(lines.join("\n"))}\n`);
}

export function printJson(value: unknown): void {
  write(jsonText(value));
}

export function warn(text: string): void {
  write(`${printable(text)}\n`, process.stderr);
}
