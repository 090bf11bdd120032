import { statInside } from "../inside.ts";
import { joinNul, splitNul } from "../names.ts";
import { isPlaceholder } from "../sandbox.ts";
import { type GitOptions, git, gitBytes } from "./git.ts";

export interface UncommittedQuery {
  /** Count files that git neither tracks nor ignores. The default is true. */
  untracked?: boolean;
  /** Count submodules that have moved or changed inside. Left out, the user's git settings decide. */
  submodules?: boolean;
}

/**
 * What committing everything would do with a path: take the `file` or link, drop it as `gone`, or drop it as `ignored`
 * (it has left the index, and is still on disk). `nested` is a submodule or another repository.
 */
export type Uncommitted = "file" | "gone" | "ignored" | "nested";

/** A changed, an unmerged or an untracked entry: the mode that git sees on disk, if it tracks the path, and the path. */
const ENTRY = /^(?:1(?: \S+){4} (\d+)(?: \S+){2}|u(?: \S+){5} (\d+)(?: \S+){3}|\?) (.+)$/s;

/**
 * The paths at which the index or the disk differs from HEAD. A rename gives both names, and an untracked repository
 * ends in a slash. The user's index is not refreshed, as it would be by `git diff`.
 */
export async function uncommittedKinds(root: string, query: UncommittedQuery = {}): Promise<Map<string, Uncommitted>> {
  const { untracked = true, submodules } = query;
  const status = await gitBytes(root, [
    ...["status", "--porcelain=v2", "-z", "--no-renames", `--untracked-files=${untracked ? "all" : "no"}`],
    ...(submodules === undefined ? [] : [`--ignore-submodules=${submodules ? "none" : "all"}`]),
  ]);
  const kinds = new Map<string, Uncommitted>();
  // Untracked entries come last, and overrule the deletion of a file that has only left the index.
  for (const entry of splitNul(status)) {
    const [, changed, unmerged, path] = ENTRY.exec(entry) ?? [];
    if (path === undefined || (entry.startsWith("?") && isPlaceholder(path, statInside(root, path)))) continue;
    kinds.set(path, kindOf(root, path, changed ?? unmerged));
  }
  return kinds;
}

function kindOf(root: string, path: string, mode: string | undefined): Uncommitted {
  if (mode === "160000" || path.endsWith("/")) return "nested";
  if (!holdsFile(root, path)) return "gone";
  return mode === "000000" ? "ignored" : "file";
}

/** Whether a file or a link is at the path, as git would see it. */
export function holdsFile(root: string, path: string): boolean {
  const stats = statInside(root, path);
  return stats !== undefined && (stats.isFile() || stats.isSymbolicLink());
}

export async function uncommittedPaths(root: string, query?: UncommittedQuery): Promise<string[]> {
  return [...(await uncommittedKinds(root, query)).keys()];
}

export interface Staging {
  files: readonly string[];
  gone: readonly string[];
}

/** What is gone goes first and by force: a file may stand where its folder was, and git looks behind no link. */
export async function stage(root: string, { files, gone }: Staging, flags: string[] = [], options: GitOptions = {}) {
  const update = (how: string[], paths: readonly string[]) =>
    paths.length > 0 && git(root, ["update-index", ...how, "-z", "--stdin"], { ...options, input: joinNul(paths) });
  await update(["--force-remove"], gone);
  await update(["--add", "--replace", ...flags], files);
}
