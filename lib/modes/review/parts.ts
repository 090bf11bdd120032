/** What one call is given to read, and how many such calls each persona gets. */
export const PART_CHARS = 60_000;
export const MAX_PARTS = 8;
/** So that one file cannot crowd out all the others. */
export const MAX_FILE_CHARS = (PART_CHARS * MAX_PARTS) / 2;

const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;

/** Packs one file's diff after another into parts. */
export class Parts {
  #texts: string[] = [];

  get texts(): string[] {
    return this.#texts;
  }

  /** False, with nothing added, if the whole file does not fit. */
  add(lines: readonly string[]): boolean {
    const texts = [...this.#texts];
    for (const piece of piecesOf(lines)) {
      if (piece.length > PART_CHARS) return false;
      const withRoom = texts.findIndex((text) => text.length + piece.length <= PART_CHARS);
      if (withRoom < 0) texts.push(piece);
      else texts[withRoom] += piece;
    }
    if (texts.length > MAX_PARTS) return false;
    this.#texts = texts;
    return true;
  }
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
