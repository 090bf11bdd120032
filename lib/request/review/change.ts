import { changedFiles, decodedDiff, type FileDiff, fileDiffs, isNotUtf8 } from "../../system/git/file-diffs.ts";
import { withScratchGit } from "../../system/git/scratch-git.ts";
import type { Repository } from "../../system/snapshots/types.ts";
import { broughtByMerge } from "../targets/changed-paths.ts";
import { type LeftOut, machineWritten } from "./left-out.ts";
import { MAX_FILE_CHARS, Parts } from "./parts.ts";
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
  /** The files whose diff shows replacement characters that they do not hold. */
  notUtf8: string[];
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
    const suspects = new Set<string>();
    let count = 0;
    for await (const raw of fileDiffs(scratch, mergeBase, tree, MAX_FILE_CHARS)) {
      const { path = "", oldPath = "" } = files[count++] ?? {};
      if (reasons.has(path)) continue;
      const diff = await decodedDiff(scratch, raw, [`${mergeBase}:${oldPath}`, `${tree}:${path}`], MAX_FILE_CHARS);
      const lines = asReadable(diff);
      if (!lines) reasons.set(path, "binary");
      else if (diff.isCut) reasons.set(path, "size");
      else gathered.add(path, lines);
      if (lines?.some((line) => line.includes("\uFFFD"))) suspects.add(path);
    }
    if (count !== paths.length) throw new Error(`Git listed ${paths.length} changed files but gave ${count} diffs`);
    const { parts, unread } = gathered.pack();
    for (const path of unread) reasons.set(path, "size");
    // That such a file is gone is all there is to know of it, and the reviewers are told.
    for (const { path, isDeleted } of files)
      if (isDeleted && reasons.get(path) === "size") reasons.set(path, "deleted");
    const notUtf8: string[] = [];
    for (const { path, oldPath } of files.filter(({ path }) => suspects.has(path) && !reasons.has(path))) {
      if ((await isNotUtf8(scratch, `${tree}:${path}`)) || (await isNotUtf8(scratch, `${mergeBase}:${oldPath}`)))
        notUtf8.push(path);
    }
    // What is left out stays in the tree as HEAD has it, which in the middle of a merge is older than the merge base.
    const theirs = leftOut.length > 0 ? await broughtByMerge(repository.root, mergeBase) : new Set<string>();
    for (const path of theirs) reasons.delete(path);
    return {
      notUtf8,
      paths: [...new Set([...paths.filter((path) => !theirs.has(path)), ...reasons.keys()])],
      parts,
      leftOut: [...reasons].map(([path, why]) => ({ path, why })),
    };
  });
}

/** Null for a binary file. Git's own test is a single NUL, which code can carry in a comment. */
function asReadable({ lines }: FileDiff): string[] | null {
  const text = lines.filter((line) => /^[ +-]/.test(line) && !/^(\+\+\+|---) /.test(line)).join("\n");
  const unreadable = (text.split(/[\0\uFFFD]/).length - 1) / text.length;
  if (text.includes("\0") && unreadable > MOST_UNREADABLE_IN_TEXT) return null;
  return lines.map((line) => line.replaceAll("\0", "␀"));
}
