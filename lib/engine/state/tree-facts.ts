import * as z from "zod";

export const snapshotSchema = z.object({
  /** Names the whole record in the snapshot store, git state included. */
  id: z.string(),
  /** Equal for two snapshots exactly when the guarded files are equal. */
  tree: z.string(),
});
export type Snapshot = z.infer<typeof snapshotSchema>;

export interface FileChange {
  path: string;
  status: "added" | "modified" | "deleted";
  /** Matches a `protect` glob: guarded inside the scope too, and never shown. */
  protected: boolean;
}

export interface TreeChange {
  files: FileChange[];
  /** One phrase for each of HEAD, the index, the stash, the config and the hooks that changed. */
  git: string[];
  /** Ignored files that changed: worth a note, never a violation. */
  ignored: string[];
}

/**
 * One run of changed lines, without context. Lines count from 1, and each start is the first line of its side;
 * for an empty side it is the line that follows the gap.
 */
export interface Hunk {
  oldStart: number;
  newStart: number;
  removed: string[];
  added: string[];
}

export type HunksByFile = ReadonlyMap<string, readonly Hunk[]>;

/** Where a file went, and what changed in it on the way. */
export interface Rename {
  to: string;
  hunks: readonly Hunk[];
}

/** By the old path. */
export type Renames = ReadonlyMap<string, Rename>;
