import { mkdirSync, readFileSync, readlinkSync, renameSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { Readable } from "node:stream";
import { namesIn, statOf } from "../disk.ts";
import { onDisk, quotedForGit } from "../names.ts";
import { storeGit } from "./store.ts";

export interface Amendment {
  root: string;
  store: string;
  /** A folder of this snapshot's own, two levels below the store. */
  scratch: string;
  /** The git tree to start from. */
  base: string;
  forgotten: readonly string[];
  /** Stored as they are on the disk now. */
  taken: readonly string[];
}

/** Always a pack and never loose objects, since only packs are moved into the store. */
const SETTINGS = ["fastimport.unpackLimit=0", "core.fsync=none", "pack.compression=1"];
const CHUNK_BYTES = 65_536;

/**
 * Stores a changed copy of a git tree, and gives its id. An index would be read and written whole, twice; this costs
 * only as much as has changed.
 */
export async function amendTree(amendment: Amendment): Promise<string> {
  const { store, scratch, base, forgotten, taken } = amendment;
  if (forgotten.length + taken.length === 0) return base;
  // In the store itself, the lock file of a racing or killed import would block another of the same content.
  for (const folder of ["info", "pack"]) mkdirSync(join(scratch, folder));
  writeFileSync(join(scratch, "info", "alternates"), "../../objects\n");
  const input = Readable.from(inChunks(importStream(amendment)), { objectMode: false });
  const call = { input, objects: scratch, settings: SETTINGS };
  const answer = (await storeGit(store, ["fast-import", "--quiet", "--done", "--depth=0"], call)).toString();
  const [, tree] = /^040000 tree (\w+)\t/.exec(answer) ?? [];
  if (!tree) throw new Error(`git fast-import named no tree: ${answer}`);
  adoptPacks(join(scratch, "pack"), join(store, "objects", "pack"));
  return tree;
}

/** Git edits a tree only inside a commit. This one is always the same, so nothing is stored twice, and its ref is dropped. */
function* importStream({ root, base, forgotten, taken }: Amendment) {
  yield `commit refs/snapshot\ncommitter <> 0 +0000\ndata 0\nM 040000 ${base} ""\n`;
  for (const path of forgotten) yield `D ${quotedForGit(path)}\n`;
  for (const path of taken) {
    const file = readEntry(onDisk(root, path));
    if (file) yield* [`M ${file.mode} inline ${quotedForGit(path)}\ndata ${file.content.length}\n`, file.content, "\n"];
    else yield `D ${quotedForGit(path)}\n`;
  }
  yield 'ls ""\n\nreset refs/snapshot\n\ndone\n';
}

/** A write to git costs more than the reading of a small file. */
function* inChunks(parts: Iterable<string | Buffer>) {
  let [held, size]: [Buffer[], number] = [[], 0];
  for (const part of parts) {
    held.push(typeof part === "string" ? Buffer.from(part) : part);
    size += part.length;
    if (size < CHUNK_BYTES) continue;
    yield Buffer.concat(held);
    [held, size] = [[], 0];
  }
  yield Buffer.concat(held);
}

/** Undefined if the file has gone since it was surveyed. */
function readEntry(path: string | Buffer): { mode: string; content: Buffer } | undefined {
  const stats = statOf(path);
  if (stats?.isFile()) return { mode: stats.mode & 0o100 ? "100755" : "100644", content: readFileSync(path) };
  if (!stats?.isSymbolicLink()) return undefined;
  return { mode: "120000", content: Buffer.from(readlinkSync(path, "latin1").replaceAll(sep, "/"), "latin1") };
}

/** Git takes a pack for whole once it has its index, so that comes last. */
function adoptPacks(from: string, to: string): void {
  for (const kind of [".pack", ".idx"]) {
    for (const name of namesIn(from).filter((name) => name.endsWith(kind) && !statOf(join(to, name)))) {
      renameSync(join(from, name), join(to, name));
    }
  }
}
