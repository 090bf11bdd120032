import type { Wanted } from "./types.ts";

/** The result is fit for an argument, which cannot hold a null byte. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replaceAll("\0", "\\x00");
}

/** Every wanted path, or null if some file is wanted whole. */
export function wantedPaths(wanted: readonly Wanted[]): (readonly string[])[] | null {
  return wanted.every(({ paths }) => paths) ? wanted.flatMap(({ paths }) => paths ?? []) : null;
}

/** For runners that match a test's names joined into one. It may match more, never less. */
export function fullNamePattern(wanted: readonly Wanted[]): string | undefined {
  return wantedPaths(wanted)
    ?.map((path) => `^ ?${path.map(escapeRegExp).join("(?: | > )")}(?: |$)`)
    .join("|");
}
