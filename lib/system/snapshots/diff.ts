import { dirname } from "node:path";
import type { Hunk, HunksByFile, Rename, Renames } from "../../engine/state/tree-facts.ts";
import { linesOf } from "../git/git.ts";
import { withScratchIndex } from "../git/scratch-git.ts";
import { byteMeter } from "../limits.ts";
import { fromLatin1, nameFromBytes } from "../names.ts";
import { textIn } from "./contents.ts";
import { storeGit, storeStream } from "./store.ts";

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
const BINARY_BLOBS = /^index (\w+)\.\.(\w+).*\nBinary files /m;
const BARE_HUNKS = ["--unified=0", "--full-index"];
const ESCAPES = new Map(Object.entries({ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" }));

export async function patchOf(request: DiffRequest): Promise<Buffer> {
  const files: Buffer[] = [];
  for await (const lines of fileDiffs(request, ["--binary"]))
    files.push(Buffer.from(`${lines.join("\n")}\n`, "latin1"));
  return Buffer.concat(files);
}

export async function hunksOf(request: DiffRequest): Promise<HunksByFile> {
  const byFile = new Map<string, Hunk[]>();
  for await (const lines of fileDiffs(request, BARE_HUNKS)) {
    const hunks = await hunksIn(request.store, lines);
    if (hunks.length > 0) byFile.set(pathIn(lines[0] ?? ""), hunks);
  }
  return byFile;
}

export async function renamesOf(request: DiffRequest): Promise<Renames> {
  const renames = new Map<string, Rename>();
  for await (const lines of diffs(request, [...BARE_HUNKS, "--find-renames", "--diff-filter=R"], () => true)) {
    const named = (label: string) => unquoted(lines.find((line) => line.startsWith(label))?.slice(label.length) ?? "");
    const [from, to] = [named("rename from "), named("rename to ")];
    if (request.shows(from) && request.shows(to)) renames.set(from, { to, hunks: await hunksIn(request.store, lines) });
  }
  return renames;
}

/** Git calls UTF-16 binary, so such a file is compared again as the text that it holds. */
async function hunksIn(store: string, lines: readonly string[]): Promise<Hunk[]> {
  const blobs = BINARY_BLOBS.exec(lines.slice(-2).join("\n"))?.slice(1);
  if (!blobs) return parseHunks(lines);
  const texts: string[] = [];
  for (const blob of blobs) {
    const text = /^0+$/.test(blob) ? "" : textIn(await storeGit(store, ["cat-file", "blob", blob]));
    if (text === null) return [];
    texts.push(text);
  }
  return withScratchIndex(async (index) => {
    const objects = dirname(index);
    const write = (input: string) => storeGit(store, ["hash-object", "-w", "--stdin"], { objects, input });
    const ids = (await Promise.all(texts.map(write))).map((id) => id.toString().trim());
    const patch = await storeGit(store, ["diff", "--text", "--unified=0", ...ids], { objects });
    return parseHunks(patch.toString("latin1").split("\n"));
  });
}

function parseHunks(lines: readonly string[]): Hunk[] {
  if (lines.some((line) => LINK_HEADER.test(line))) return [];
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
function fileDiffs(request: DiffRequest, flags: string[]) {
  return diffs(request, flags, (header) => request.shows(pathIn(header)));
}

/** The lines of each file's diff, from its header on. */
async function* diffs({ store, before, after }: DiffRequest, flags: string[], keeps: (header: string) => boolean) {
  if (before === after) return;
  const count = byteMeter("The diff");
  let file: string[] | undefined;
  // As Latin-1, which keeps every byte.
  const patch = storeStream(store, ["diff-tree", "-r", "-p", ...flags, before, after]);
  for await (const lines of linesOf(patch, "latin1")) {
    for (const line of lines) {
      if (line.startsWith(FILE_HEADER)) {
        if (file) yield file;
        file = keeps(line) ? [] : undefined;
      }
      if (!file) continue;
      count(line.length + 1);
      file.push(line);
    }
  }
  if (file) yield file;
}

/** With no renames the header names one path twice. */
export function pathIn(header: string): string {
  const both = header.slice(FILE_HEADER.length);
  return unquoted(both.slice(0, (both.length - 1) / 2)).slice("a/".length);
}

/** Git quotes a name as in C if need be. */
function unquoted(name: string): string {
  const bytes = name.startsWith('"') ? name.slice(1, -1).replace(/\\([0-7]{3}|.)/g, unescaped) : name;
  return nameFromBytes(Buffer.from(bytes, "latin1"));
}

function unescaped(_match: string, code: string): string {
  return code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES.get(code) ?? code);
}
