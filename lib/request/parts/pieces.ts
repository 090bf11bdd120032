import { createHash } from "node:crypto";
import { cutLines } from "../../engine/parts/split.ts";
import { type Piece, PLACE_CHARS } from "../../engine/state/reading.ts";

export type PieceWithText = Piece & { text: string };
type Stretch = Pick<PieceWithText, "lines" | "text">;

const CONTENT_CHARS = 8;
const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;
/** Room for the line that says where a diff takes up again. */
const CONTINUATION_CHARS = 40;

export function piecesOfSource(path: string, text: string, size: number): Piece[] {
  const stretches: Stretch[] = [];
  let first = 1;
  for (const lines of text.length > size ? cutLines(text.replace(/\n$/, "").split("\n"), size) : []) {
    stretches.push({ lines: [first, first + lines.length - 1], text: `${lines.join("\n")}\n` });
    first += lines.length;
  }
  return marked(path, stretches.length > 1 ? stretches : [{ lines: null, text }]).map(({ text: _, ...piece }) => piece);
}

/** A piece after the first repeats the file's header and says at which lines it takes up. */
export function piecesOfDiff(path: string, diff: readonly string[], size: number): PieceWithText[] {
  const whole = `${diff.join("\n")}\n`;
  const firstHunk = diff.findIndex((line) => HUNK_HEADER.test(line));
  if (whole.length <= size || firstHunk < 0) return marked(path, [{ lines: null, text: whole }]);

  const header = `${diff.slice(0, firstHunk).join("\n")}\n`;
  let [oldLine, newLine] = [0, 0];
  const stretches = cutLines(diff.slice(firstHunk), size - header.length - CONTINUATION_CHARS).map((lines): Stretch => {
    const continuation = HUNK_HEADER.test(lines[0] ?? "") ? "" : `@@ -${oldLine} +${newLine} @@ continued\n`;
    const first = Math.max(newLine, 1);
    for (const line of lines) {
      const hunk = HUNK_HEADER.exec(line);
      if (hunk) [oldLine, newLine] = [Number(hunk[1]), Number(hunk[2])];
      if (/^([ -]|$)/.test(line)) oldLine += 1;
      if (/^([ +]|$)/.test(line)) newLine += 1;
    }
    return { lines: [first, Math.max(newLine - 1, first)], text: `${header}${continuation}${lines.join("\n")}\n` };
  });
  return marked(path, stretches);
}

function marked(path: string, stretches: readonly Stretch[]): PieceWithText[] {
  const copies = new Map<string, number>();
  return stretches.map(({ lines, text }, index) => {
    // To have read one of two stretches that are alike is not to have read the other.
    const copy = copies.get(text) ?? 0;
    copies.set(text, copy + 1);
    const mark =
      shortDigest(`${path}\0${index}`, PLACE_CHARS) + shortDigest(`${path}\0${copy}\0${text}`, CONTENT_CHARS);
    return { path, index, lines, size: text.length, mark, text };
  });
}

function shortDigest(text: string, length: number): string {
  return createHash("sha256").update(text).digest("base64url").slice(0, length);
}
