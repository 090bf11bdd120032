import type { Finding } from "../../engine/state/finding.ts";
import type { Snapshot } from "../../engine/state/tree-facts.ts";

/** What a tool reviewer has reported in this series, at the place where that code stands now. */
export type Flagged = Pick<Finding, "id" | "file" | "line" | "end_line" | "class" | "title" | "subject"> & {
  isListed: boolean;
};

export interface AuditRequest {
  /** The tree where the series began. */
  start: Snapshot;
  target: string;
  /** Each file that the loop's agents changed in this series, with the tree from before its first change. */
  changed: ReadonlyMap<string, Snapshot>;
  /** The commands that pass on the current tree. */
  passing: readonly string[];
  /** For each command that has been red in this series, what it last printed then. */
  complaints: ReadonlyMap<string, string>;
  /** The command lines of the reviewers that are programs. */
  toolReviewers: readonly string[];
  flagged: readonly Flagged[];
  /** The same from reviewers that give rulings, which may or may not obey a suppression. */
  judged: readonly Flagged[];
  /** The files that a reviewer has found fault with, which are code under repair. */
  reviewedFiles: ReadonlySet<string>;
  /** The fixer's declared changes to tests, by file, each with the pins of its fix. */
  declared: ReadonlyMap<string, { why: string; pins: readonly string[]; isProven: boolean }>;
  /** The fingerprints of the changes that have been accepted. */
  accepted: ReadonlySet<string>;
}
