import { groupBy } from "../findings/identity.ts";
import { lineDigest } from "../findings/lines.ts";
import type { Layout, Piece } from "../state/reading.ts";

/** A prompt names each file of its part, however small they are. */
const MOST_FILES_A_PART = 500;
/** How full a stretch is at least, which leaves a choice of where to cut. */
const LEAST_FILL = 0.8;

type Sized = Pick<Piece, "path" | "index" | "size">;

/**
 * Cuts lines into stretches of at most `size` characters; a longer line stands alone. Each cut is chosen by the text
 * of the lines and not by their number, so an edit in one stretch leaves the others as they were.
 */
export function cutLines(lines: readonly string[], size: number): string[][] {
  const stretches: string[][] = [];
  for (let start = 0; start < lines.length; ) {
    const end = endOfStretch(lines, start, size);
    stretches.push(lines.slice(start, end));
    start = end;
  }
  return stretches;
}

function endOfStretch(lines: readonly string[], start: number, size: number): number {
  let best = { at: 0, rank: Number.POSITIVE_INFINITY };
  let filled = 0;
  for (let at = start; at < lines.length; at += 1) {
    const line = lines[at] ?? "";
    if (at > start && filled >= size * LEAST_FILL) {
      const rank = rankOfCut(lines[at - 1] ?? "", line);
      if (rank <= best.rank) best = { at, rank };
    }
    filled += line.length + 1;
    if (filled > size) return best.at || Math.max(at, start + 1);
  }
  return lines.length;
}

/** Lower is better. A line at the margin that follows a blank one usually begins a definition. */
function rankOfCut(above: string, line: string): number {
  const beginsDefinition = above.trim() === "" && /^\S/.test(line);
  return Number.parseInt(lineDigest(line), 36) + (beginsDefinition ? 0 : 2 ** 32);
}

/** Packs pieces into parts of at most `size` characters. A part of the earlier layout is only ever divided. */
export function packParts<Item extends Sized>(pieces: readonly Item[], size: number, earlier: Layout | null): Item[][] {
  const ordered = pieces
    .map((piece) => ({ piece, key: orderOf(piece) }))
    .sort((one, other) => (one.key < other.key ? -1 : 1));
  const starts = earlier?.size === size && !fits(pieces, size) ? earlier.starts.slice(1).map(orderOf) : [];
  let passed = 0;
  const ranges = groupBy(ordered, ({ key }) => {
    while (passed < starts.length && (starts[passed] ?? "") <= key) passed += 1;
    return String(passed);
  });
  return [...ranges.values()].flatMap((range) =>
    packFolder(
      range.map(({ piece }) => piece),
      size,
      0,
    ),
  );
}

export function layoutOf(parts: readonly (readonly Sized[])[], size: number): Layout {
  return { size, starts: parts.flatMap(([first]) => (first ? { path: first.path, index: first.index } : [])) };
}

/** Sorts a folder's own files before its subfolders, so that each folder is one run of pieces. */
function orderOf({ path, index }: Pick<Piece, "path" | "index">): string {
  const folders = path.split("/");
  const name = folders.pop();
  return `${folders.map((folder) => `2${folder}\0`).join("")}1${name}\0${String(index).padStart(9, "0")}`;
}

function fits(pieces: readonly Sized[], size: number): boolean {
  return pieces.length <= MOST_FILES_A_PART && pieces.reduce((sum, piece) => sum + piece.size, 0) <= size;
}

/** Each subfolder is packed by itself, as are the folder's own files, before neighbours that fit share a part. */
function packFolder<Item extends Sized>(pieces: Item[], size: number, depth: number): Item[][] {
  if (fits(pieces, size)) return [pieces];
  const bySubfolder = groupBy(pieces, ({ path }) => path.split("/").slice(0, -1)[depth] ?? "");
  const packed = [...bySubfolder].flatMap(([subfolder, inside]) =>
    subfolder === ""
      ? joined(
          inside.map((piece) => [piece]),
          size,
        )
      : packFolder(inside, size, depth + 1),
  );
  return joined(packed, size);
}

function joined<Item extends Sized>(groups: readonly Item[][], size: number): Item[][] {
  const parts: Item[][] = [];
  for (const group of groups) {
    const last = parts.at(-1);
    if (last && fits([...last, ...group], size)) last.push(...group);
    else parts.push(group);
  }
  return parts;
}
