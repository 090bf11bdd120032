import type { Stats } from "node:fs";
import { type Entry, entriesIn, isRecent, stampOf, statOf, textOf } from "../disk.ts";
import { childOf, onDisk } from "../names.ts";
import { IgnoreRules, isToolCache } from "./ignore-rules.ts";
import { leadsInto, protectedBy } from "./protect.ts";
import type { Checkout, Listing } from "./records.ts";

/** What a walk goes by: the repositories as they stand, or a baseline. */
export interface Guide {
  protect: readonly string[];
  exclude: readonly string[];
  /** The baseline's listings. Without them, ignore rules are read from the disk. */
  known?: ReadonlyMap<string, Listing>;
  /** Whether git tracks the path, or something under it. */
  isTracked(path: string): boolean;
  /** The repository whose top is this folder. */
  checkoutAt(folder: string): Promise<Checkout | undefined> | Checkout | undefined;
  isOtherWorktree(folder: string): boolean;
}

export interface Walk {
  listings: Map<string, Listing>;
  unreadable: string[];
}

interface Visit {
  folder: string;
  /**
   * Undefined inside an ignored folder, which is entered only for its tracked and protected files. Worked out on
   * demand, since only a new name needs them.
   */
  rules(): IgnoreRules | undefined;
}

const KINDS = ["files", "folders", "ignoredFiles", "ignoredFolders"] as const;
type Kind = (typeof KINDS)[number];

export function namesOf(joined: string | undefined): string[] {
  return joined ? joined.split("/") : [];
}

/** Lists every folder under watch. One that has not changed since the baseline keeps its listing, unread. */
export async function walkTree(root: string, guide: Guide): Promise<Walk> {
  const started = Date.now();
  const kindOf = classifier(root, guide);
  const walk: Walk = { listings: new Map(), unreadable: [] };
  const queue: Visit[] = [{ folder: "", rules: () => new IgnoreRules("", "", false) }];
  for (const { folder, rules: outer } of queue) {
    const stats = statOf(onDisk(root, folder));
    if (!stats?.isDirectory()) continue;
    const known = guide.known?.get(folder);
    const checkout = await guide.checkoutAt(folder);
    const text = guide.known ? (known?.rules ?? "") : ownRules(root, folder);
    const rules = once(() =>
      (checkout ? new IgnoreRules(folder, checkout.rules, checkout.ignoreCase) : outer())?.within(folder, text),
    );
    const listing = known?.stamp === stampOf(stats) ? known : list({ folder, rules }, stats, text);
    if (!listing) {
      walk.unreadable.push(folder);
      continue;
    }
    walk.listings.set(folder, listing);
    for (const name of namesOf(listing.folders)) {
      const path = childOf(folder, name);
      queue.push({ folder: path, rules: () => (rules()?.ignores(`${path}/`) ? undefined : rules()?.entering(path)) });
    }
  }
  return walk;

  function list(visit: Visit, stats: Stats, rules: string): Listing | undefined {
    const entries = entriesIn(onDisk(root, visit.folder));
    if (!entries) return undefined;
    const known = knownKinds(guide.known?.get(visit.folder));
    const names: Record<Kind, string[]> = { files: [], folders: [], ignoredFiles: [], ignoredFolders: [] };
    for (const entry of entries) {
      const kind = known.get(entry.isDirectory() ? `${entry.name}/` : entry.name) ?? kindOf(visit, entry);
      if (kind) names[kind].push(entry.name);
    }
    return {
      stamp: isRecent(stats, started) ? "" : stampOf(stats),
      mode: stats.mode & 0o7777,
      rules,
      files: names.files.join("/"),
      folders: names.folders.join("/"),
      ignoredFiles: names.ignoredFiles.join("/"),
      ignoredFolders: names.ignoredFolders.join("/"),
    };
  }
}

function once<Value>(compute: () => Value): () => Value {
  let result: { value: Value } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}

function ownRules(root: string, folder: string): string {
  const file = onDisk(root, childOf(folder, ".gitignore"));
  return statOf(file)?.isFile() ? textOf(file) : "";
}

/** What the baseline made of each name stands. A folder's name ends in a slash. */
function knownKinds(listing: Listing | undefined): Map<string, Kind> {
  const kinds = new Map<string, Kind>();
  for (const kind of KINDS) {
    const suffix = kind === "folders" || kind === "ignoredFolders" ? "/" : "";
    for (const name of namesOf(listing?.[kind])) kinds.set(name + suffix, kind);
  }
  return kinds;
}

function classifier(root: string, guide: Guide): (visit: Visit, entry: Entry) => Kind | undefined {
  const isProtected = protectedBy(guide.protect);
  const holdsProtected = leadsInto(guide.protect);
  return (visit, entry) => {
    const path = childOf(visit.folder, entry.name);
    if (entry.name === ".git" || guide.exclude.includes(path)) return undefined;
    if (guide.isTracked(path)) return entry.isDirectory() ? "folders" : "files";
    const rules = visit.rules();
    if (!entry.isDirectory()) return (rules && !rules.ignores(path)) || isProtected(path) ? "files" : "ignoredFiles";
    if (guide.isOtherWorktree(path)) return undefined;
    const ignored = !rules || rules.ignores(`${path}/`) || isToolCache(root, path);
    return ignored && !holdsProtected(path) ? "ignoredFolders" : "folders";
  };
}
