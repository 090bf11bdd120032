import type { Hunk } from "../state/tree-facts.ts";
import { headingsOf } from "./headings.ts";

/** FNV-1a of a line, whatever its indentation. The ledger holds these rather than the code itself. */
export function lineDigest(line: string): string {
  const text = line.trim();
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index += 1) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}

export interface MovedLine {
  first: number;
  last: number;
  rewritten: boolean;
}

/** Where a line stands after the hunks. A rewritten one may be anywhere in what replaced it. */
export function followLine(line: number, hunks: readonly Hunk[]): MovedLine {
  const hunk = hunks[indexAtOrBefore(hunks, line, "oldStart")];
  if (!hunk) return at(line, false);
  const offset = line - hunk.oldStart;
  const removed = hunk.removed[offset];
  if (removed === undefined) return at(hunk.newStart + hunk.added.length + offset - hunk.removed.length, false);

  const isSame = (added: string | undefined) => added?.trim() === removed.trim();
  const kept = isSame(hunk.added[offset]) ? offset : hunk.added.findIndex(isSame);
  if (kept >= 0) return at(hunk.newStart + kept, false);
  if (hunk.added.length === hunk.removed.length) return at(hunk.newStart + offset, true);
  return { first: hunk.newStart, last: hunk.newStart + Math.max(hunk.added.length - 1, 0), rewritten: true };
}

export function wasWritten(line: number, hunks: readonly Hunk[] = []): boolean {
  const hunk = hunks[indexAtOrBefore(hunks, line, "newStart")];
  return hunk !== undefined && line < hunk.newStart + hunk.added.length;
}

/** Written, and more than indented anew or moved within its hunk. */
export function isNewText(line: number, hunks: readonly Hunk[] = []): boolean {
  const hunk = hunks[indexAtOrBefore(hunks, line, "newStart")];
  const text = hunk?.added[line - hunk.newStart]?.trim();
  return text !== undefined && !hunk?.removed.some((old) => old.trim() === text);
}

/** The hunk closest to a line of the old side. */
export function nearestHunk(line: number, hunks: readonly Hunk[]): Hunk | undefined {
  const index = indexAtOrBefore(hunks, line, "oldStart");
  const [above, below] = [hunks[index], hunks[index + 1]];
  if (!above || !below) return above ?? below;
  return line - (above.oldStart + above.removed.length) < below.oldStart - line ? above : below;
}

function at(line: number, rewritten: boolean): MovedLine {
  return { first: line, last: line, rewritten };
}

function indexAtOrBefore(hunks: readonly Hunk[], line: number, side: "oldStart" | "newStart"): number {
  let [low, high] = [0, hunks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((hunks[middle]?.[side] ?? 0) <= line) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The Markdown heading that a line stands under. */
export function headingAbove(line: number, source: readonly string[]): string | null {
  return headingsOf(source.join("\n")).findLast((heading) => heading.line <= line)?.title ?? null;
}
