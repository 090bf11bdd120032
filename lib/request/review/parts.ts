/** What one call is given to read, and how many such calls each persona gets. */
export const PART_CHARS = 60_000;
export const MAX_PARTS = 8;
/** So that one file cannot crowd out all the others. */
export const MAX_FILE_CHARS = (PART_CHARS * MAX_PARTS) / 2;

const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;

interface Entry {
  path: string;
  pieces: string[];
  size: number;
}

/** Gathers the files' diffs and packs them into parts. Where there is not room for all, the largest give way. */
export class Parts {
  readonly #entries = new Set<Entry>();
  readonly #unread: string[] = [];
  #size = 0;

  add(path: string, lines: readonly string[]): void {
    const pieces = piecesOf(lines);
    const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
    this.#entries.add({ path, pieces, size });
    this.#size += size;
    while (this.#size > PART_CHARS * MAX_PARTS) {
      const largest = [...this.#entries].reduce((most, entry) => (entry.size >= most.size ? entry : most));
      this.#entries.delete(largest);
      this.#size -= largest.size;
      this.#unread.push(largest.path);
    }
  }

  /** A file is read whole or not at all. */
  pack(): { parts: string[]; unread: string[] } {
    const unread = [...this.#unread];
    let parts: string[] = [];
    for (const { path, pieces } of this.#entries) {
      const grown = pieces.reduce(withPiece, parts);
      if (grown.length > MAX_PARTS || pieces.some((piece) => piece.length > PART_CHARS)) unread.push(path);
      else parts = grown;
    }
    return { parts, unread };
  }
}

function withPiece(parts: string[], piece: string): string[] {
  const withRoom = parts.findIndex((part) => part.length + piece.length <= PART_CHARS);
  return withRoom < 0 ? [...parts, piece] : parts.with(withRoom, parts[withRoom] + piece);
}

/** A piece after the first repeats the file's header and says at which lines it takes up. */
function piecesOf(lines: readonly string[]): string[] {
  const firstHunk = lines.findIndex((line) => HUNK_HEADER.test(line));
  const headerEnd = firstHunk < 0 ? lines.length : firstHunk;
  const header = `${lines.slice(0, headerEnd).join("\n")}\n`;
  const pieces: string[] = [];
  let piece = header;
  let [oldLine, newLine] = [0, 0];
  for (const line of lines.slice(headerEnd)) {
    const hunk = HUNK_HEADER.exec(line);
    if (piece.length + line.length >= PART_CHARS) {
      pieces.push(piece);
      piece = hunk ? header : `${header}@@ -${oldLine} +${newLine} @@ continued\n`;
    }
    piece += `${line}\n`;
    if (hunk) [oldLine, newLine] = [Number(hunk[1]), Number(hunk[2])];
    if (/^([ -]|$)/.test(line)) oldLine += 1;
    if (/^([ +]|$)/.test(line)) newLine += 1;
  }
  return [...pieces, piece];
}
