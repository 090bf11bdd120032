import { gitBytes } from "./git.ts";
import { splitNul } from "./names.ts";

export interface UncommittedQuery {
  /** Count files that git neither tracks nor ignores. The default is true. */
  untracked?: boolean;
  /** Count submodules that have moved or changed inside. Left out, the user's git settings decide. */
  submodules?: boolean;
}

/**
 * The paths at which the index or the disk differs from HEAD, each once. A rename gives both names, and an untracked
 * repository ends in a slash. A path that left the index is listed even if it is now on disk and ignored.
 * The user's index is not refreshed, as it would be by `git diff`.
 */
export async function uncommittedPaths(root: string, query: UncommittedQuery = {}): Promise<string[]> {
  const { untracked = true, submodules } = query;
  const status = await gitBytes(root, [
    ...["status", "--porcelain", "-z", "--no-renames", `--untracked-files=${untracked ? "all" : "no"}`],
    ...(submodules === undefined ? [] : [`--ignore-submodules=${submodules ? "none" : "all"}`]),
  ]);
  return [...new Set(splitNul(status).map((entry) => entry.slice(3)))];
}
