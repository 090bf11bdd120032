import type { ChangedFile } from "./changed-files.ts";

/** Lines that left one file and came, as they were, to another. */
export interface Move {
  from: ChangedFile;
  to: ChangedFile;
  /** By their number in the old file. */
  lines: Map<number, string>;
}

const MOVED_SHARE = 0.8;
const ONLY_AN_IMPORT = /^(import\b|from \S+ import\b|use |package |const .*= require\()/;

export function movesAmong(files: readonly ChangedFile[]): Move[] {
  const arrivals = files.map((to) => ({ to, arrived: new Set(to.hunks.flatMap(({ added }) => added.map(essence))) }));
  return files.flatMap((from) => {
    const departures = from.hunks.map(({ oldStart, removed }) =>
      removed.map((text, at) => [oldStart + at, text] as const).filter(([, text]) => /[\p{L}\p{N}]/u.test(text)),
    );
    return arrivals.flatMap(({ to, arrived }) => {
      const lines = departures.flatMap((left) => {
        const moved = left.filter(([, text]) => arrived.has(essence(text)));
        // Any new file may import the same, so an import counts only along with its whole file.
        const isTelling = from.status === "deleted" || moved.some(([, text]) => !ONLY_AN_IMPORT.test(text.trim()));
        return isTelling && moved.length >= left.length * MOVED_SHARE ? moved : [];
      });
      return to !== from && lines.length > 0 ? { from, to, lines: new Map(lines) } : [];
    });
  });
}

function essence(line: string): string {
  return line.trim().replace(/^(export|pub(\(\w+\))?) /, "");
}

/** Deleted, or left with nothing but comments. */
export function isEmptied({ status, oldText, newText }: ChangedFile): boolean {
  const hasCode = (text: string) =>
    /\w/.test(text.replace(/\/\*[\s\S]*?\*\/|"""[\s\S]*?"""|^\s*(\/\/|#|package |pass$|export \{\}).*/gm, ""));
  return (
    status === "deleted" || (oldText !== undefined && newText !== undefined && hasCode(oldText) && !hasCode(newText))
  );
}
