import type { Target } from "./reading.ts";
import type { FileChange, HunksByFile, Renames, Snapshot, TreeChange } from "./tree-facts.ts";

/** What the rules need to know of the working tree at one step. */
export interface Observation {
  snapshot: Snapshot;
  /** Since the tree was last seen. */
  change: TreeChange;
  hunks: HunksByFile;
  /** `change` and `hunks` show each of these as one file deleted and one added. */
  renames: Renames;
  /** Null when no file has changed since the tree was last seen. */
  sinceBaseline: FileChange[] | null;
  /** The lines of the files that changed or that a review speaks of. */
  sources: ReadonlyMap<string, readonly string[]>;
  /** Of the paths that a review speaks of, those that are folders, and those that do not exist. */
  folders: ReadonlySet<string>;
  missing: ReadonlySet<string>;
  /** For a review: what the last fix wrote, and what the whole series wrote. */
  lastFix: HunksByFile;
  seriesHunks: HunksByFile;
  /** For a review: what has changed since the baseline and since each side of each edit, by that tree. */
  writtenSince: ReadonlyMap<string, HunksByFile>;
  /** Absent where no reviewer reads in parts. */
  target?: Target;
  notes: string[];
}

/** The observation of a tree that has not moved. */
export function stillTree(snapshot: Snapshot): Observation {
  return {
    snapshot,
    change: { files: [], git: [], ignored: [] },
    hunks: new Map(),
    renames: new Map(),
    sinceBaseline: null,
    sources: new Map(),
    folders: new Set(),
    missing: new Set(),
    lastFix: new Map(),
    seriesHunks: new Map(),
    writtenSince: new Map(),
    notes: [],
  };
}
