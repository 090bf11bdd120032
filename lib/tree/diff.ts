import type { Hunk, HunksByFile } from "../engine/tree-facts.ts";
import { byteMeter } from "./limits.ts";
import { fromLatin1, nameFromBytes } from "./names.ts";
import { storeStream } from "./store.ts";

/** Two git trees in a store, and which of their files to show. */
export interface DiffRequest {
  store: string;
  before: string;
  after: string;
  shows(path: string): boolean;
}

const FILE_HEADER = "diff --git ";
const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const LINK_HEADER = /^(index \S+|(new|deleted) file mode) 120000$/;
const ESCAPES = new Map(Object.entries({ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" }));

export async function patchOf(request: DiffRequest): Promise<Buffer> {
  const files: Buffer[] = [];
  for await (const { lines } of fileDiffs(request, "--binary"))
    files.push(Buffer.from(`${lines.join("\n")}\n`, "latin1"));
  return Buffer.concat(files);
}

export async function hunksOf(request: DiffRequest): Promise<HunksByFile> {
  const byFile = new Map<string, Hunk[]>();
  for await (const { path, lines } of fileDiffs(request, "--unified=0")) {
    const hunks = lines.some((line) => LINK_HEADER.test(line)) ? [] : parseHunks(lines);
    if (hunks.length > 0) byFile.set(path, hunks);
  }
  return byFile;
}

function parseHunks(lines: readonly string[]): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of lines) {
    const header = HUNK_HEADER.exec(line);
    if (header) {
      // For an empty side, git names the line before the gap.
      const startOf = (group: number) => Number(header[group]) + (header[group + 1] === "0" ? 1 : 0);
      hunks.push({ oldStart: startOf(1), newStart: startOf(3), removed: [], added: [] });
    } else if (line.startsWith("-")) hunks.at(-1)?.removed.push(fromLatin1(line.slice(1)));
    else if (line.startsWith("+")) hunks.at(-1)?.added.push(fromLatin1(line.slice(1)));
  }
  return hunks;
}

/** Git takes no list of paths on stdin here, so the whole diff streams by and only the files to show are kept. */
async function* fileDiffs({ store, before, after, shows }: DiffRequest, format: string) {
  if (before === after) return;
  const count = byteMeter("The diff");
  let file: { path: string; lines: string[] } | undefined;
  for await (const lines of linesOf(storeStream(store, ["diff-tree", "-r", "-p", format, before, after]))) {
    for (const line of lines) {
      if (line.startsWith(FILE_HEADER)) {
        if (file) yield file;
        const path = pathIn(line);
        file = shows(path) ? { path, lines: [] } : undefined;
      }
      if (!file) continue;
      count(line.length + 1);
      file.lines.push(line);
    }
  }
  if (file) yield file;
}

/** Lines as Latin-1, which keeps every byte. */
async function* linesOf(chunks: AsyncIterable<Buffer>) {
  let unfinished = "";
  for await (const chunk of chunks) {
    const lines = chunk.toString("latin1").split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield lines;
  }
}

/** With no renames the header names one path twice, quoted as in C if need be. */
export function pathIn(header: string): string {
  const both = header.slice(FILE_HEADER.length);
  const first = both.slice(0, (both.length - 1) / 2);
  const bytes = first.startsWith('"') ? first.slice(1, -1).replace(/\\([0-7]{3}|.)/g, unescaped) : first;
  return nameFromBytes(Buffer.from(bytes.slice("a/".length), "latin1"));
}

function unescaped(_match: string, code: string): string {
  return code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES.get(code) ?? code);
}
