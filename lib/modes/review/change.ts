import type { Repository } from "../../tree/types.ts";
import { changedFiles, type FileDiff, fileDiffs } from "./file-diffs.ts";
import { type LeftOut, machineWritten } from "./left-out.ts";
import { Parts } from "./parts.ts";
import { withScratchGit } from "./scratch-git.ts";
import { treeOfWorkingFiles } from "./working-files.ts";

export interface Range {
  /** The tip of the base branch, whose attributes are trusted. */
  base: string;
  mergeBase: string;
  /** Null for the working files. */
  head: string | null;
}

export interface Change {
  /** Every changed file, read or not. */
  paths: string[];
  parts: string[];
  leftOut: LeftOut[];
}

const MOST_UNREADABLE_IN_TEXT = 0.05;

/** The change as reviewers are given it. */
export function readChange(
  repository: Repository,
  { base, mergeBase, head }: Range,
  isProtected: (path: string) => boolean,
): Promise<Change> {
  return withScratchGit(repository, async (scratch) => {
    const { tree, leftOut } = head ? { tree: head, leftOut: [] } : await treeOfWorkingFiles(scratch, isProtected);
    const files = await changedFiles(scratch, mergeBase, tree);
    const paths = files.map(({ path }) => path);
    const reasons = new Map<string, LeftOut["why"]>(
      [...leftOut, ...(await machineWritten(scratch, base, paths))].map(({ path, why }) => [path, why]),
    );
    for (const { path, oldPath } of files)
      if (isProtected(path) || isProtected(oldPath)) reasons.set(path, "protected");

    const gathered = new Parts();
    let count = 0;
    for await (const diff of fileDiffs(scratch, mergeBase, tree)) {
      const path = paths[count++] ?? "";
      if (reasons.has(path)) continue;
      if (isBinary(diff)) reasons.set(path, "binary");
      else if (diff.isCut) reasons.set(path, "size");
      else gathered.add(path, diff.lines.map(withoutNuls));
    }
    if (count !== paths.length) throw new Error(`Git listed ${paths.length} changed files but gave ${count} diffs`);
    const { parts, unread } = gathered.pack();
    for (const path of unread) reasons.set(path, "size");
    // That such a file is gone is all there is to know of it, and the reviewers are told.
    for (const { path, isDeleted } of files)
      if (isDeleted && reasons.get(path) === "size") reasons.set(path, "deleted");
    return {
      paths: [...new Set([...paths, ...reasons.keys()])],
      parts,
      leftOut: [...reasons].map(([path, why]) => ({ path, why })),
    };
  });
}

/** Git's own test is a single NUL, which code can carry in a comment. */
function isBinary({ lines }: FileDiff): boolean {
  const text = lines.filter((line) => /^[ +-]/.test(line) && !/^(\+\+\+|---) /.test(line)).join("\n");
  return text.includes("\0") && (text.split(/[\0\uFFFD]/).length - 1) / text.length > MOST_UNREADABLE_IN_TEXT;
}

function withoutNuls(line: string): string {
  return line.replaceAll("\0", "␀");
}
