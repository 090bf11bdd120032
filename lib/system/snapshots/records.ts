import { mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Snapshot } from "../../engine/state/tree-facts.ts";
import { InputError } from "../../errors.ts";
import { digestOf, ifThere } from "../disk.ts";
import { writeAtomic } from "../files.ts";

/** Pairs rather than an object, since a file may be named `__proto__`. */
const byPath = <Value extends z.ZodType>(value: Value) => z.array(z.tuple([z.string(), value]));

const gitStateSchema = z.object({
  branch: z.string(),
  commit: z.string(),
  index: z.string(),
  stash: z.string(),
  config: z.string(),
  hooks: z.string(),
});
export type GitState = z.infer<typeof gitStateSchema>;

const recordSchema = z.object({
  /** Names the baseline whose rules this snapshot follows. */
  baseline: z.string(),
  /** The git tree of the stored files. */
  stored: z.string(),
  protect: z.array(z.string()),
  umask: z.number(),
  /** Permissions other than those the umask gives. */
  modes: byPath(z.number()),
  /** Guarded files whose content is not stored. */
  watched: byPath(z.string()),
  /** A folder's path ends in a slash. */
  ignored: byPath(z.string()),
  /** By the repository's folder. */
  git: byPath(gitStateSchema),
});
export type SnapshotRecord = z.infer<typeof recordSchema>;

/** Each list of names is joined by slashes, which parses many times faster than an array. */
export interface Listing {
  /** Empty if it cannot be relied on. */
  stamp: string;
  mode: number;
  /** The text of the folder's `.gitignore`. */
  rules: string;
  files: string;
  folders: string;
  ignoredFiles: string;
  ignoredFolders: string;
}

const checkoutSchema = z.object({
  gitDir: z.string(),
  commonDir: z.string(),
  hooksDir: z.string(),
  /** The user's own ignore rules, then `info/exclude`. */
  rules: z.string(),
  ignoreCase: z.boolean(),
  /** While this stands, so does what git said of the refs and the index. */
  stamp: z.string(),
  state: gitStateSchema,
});
export type Checkout = z.infer<typeof checkoutSchema>;

const baselineSchema = z.object({
  stored: z.string(),
  protect: z.array(z.string()),
  exclude: z.array(z.string()),
  umask: z.number(),
  modes: byPath(z.number()),
  /** Stamps of the files that git's index cannot vouch for; empty for one that is not stored. */
  unsure: byPath(z.string()),
  /** Too many to check at every step; the file's digest vouches for them. */
  listings: z.custom<[string, Listing][]>(Array.isArray),
  checkouts: byPath(checkoutSchema),
});
export type Baseline = z.infer<typeof baselineSchema>;

export const recordsFolder = (store: string) => join(store, "records");
export const baselinesFolder = (store: string) => join(store, "baselines");
export const baselineIndex = (store: string, key: string) => join(baselinesFolder(store), key, "index");
const baselineFile = (store: string, key: string) => join(baselinesFolder(store), key, "baseline.json");

export function saveRecord(store: string, record: SnapshotRecord): Snapshot {
  const text = JSON.stringify(record);
  const id = digestOf(text);
  if (!hasRecord(store, id)) writeAtomic(join(recordsFolder(store), id), text);
  return { id, tree: digestOf(JSON.stringify([record.stored, record.modes, record.watched])) };
}

export function hasRecord(store: string, id: string): boolean {
  return intactText(join(recordsFolder(store), id), id) !== undefined;
}

export function loadRecord(store: string, id: string): SnapshotRecord {
  return load(recordSchema, join(recordsFolder(store), id), id);
}

/** Moves the index into the store, together with the baseline that it belongs to. Gives the baseline's key. */
export function saveBaseline(store: string, baseline: Baseline, index: string): string {
  const text = JSON.stringify(baseline);
  const key = digestOf(text);
  mkdirSync(join(baselinesFolder(store), key), { recursive: true });
  renameSync(index, baselineIndex(store, key));
  writeAtomic(baselineFile(store, key), text);
  return key;
}

export function hasBaseline(store: string, key: string): boolean {
  return intactText(baselineFile(store, key), key) !== undefined;
}

export function loadBaseline(store: string, key: string): Baseline {
  return load(baselineSchema, baselineFile(store, key), key);
}

function intactText(path: string, digest: string): string | undefined {
  if (!/^[0-9a-f]{64}$/.test(digest)) return undefined;
  const bytes = ifThere(() => readFileSync(path));
  return bytes && digestOf(bytes) === digest ? bytes.toString() : undefined;
}

function load<Schema extends z.ZodType>(schema: Schema, path: string, digest: string): z.infer<Schema> {
  // Compiling a parser takes longer than the few records of a step do without one.
  const parsed = schema.safeParse(JSON.parse(intactText(path, digest) ?? "null"), { jitless: true });
  if (parsed.success) return parsed.data;
  throw new InputError(
    `The snapshot ${digest.slice(0, 12)} is missing from the store, or damaged.`,
    "Start again with --fresh; the working tree is not affected.",
  );
}
