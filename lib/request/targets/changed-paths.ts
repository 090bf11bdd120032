import { changedSince } from "../../system/git/listings.ts";
import { foldersAbove } from "../../system/names.ts";
import { protectedBy } from "../../system/snapshots/protect.ts";

export interface OwnFilesQuery {
  withUncommitted: boolean;
  /** Files and folders that count only once they are committed. */
  notTheUsers: readonly string[];
  protect: readonly string[];
}

/** The files of the user's change, and those among them that git does not track. */
export async function ownFiles(root: string, mergeBase: string, query: OwnFilesQuery) {
  const paths = await changedSince(root, mergeBase);
  if (!query.withUncommitted) return { changed: paths.committed, untracked: [] };
  const [committed, foreign] = [new Set(paths.committed), new Set(query.notTheUsers)];
  const isOwn = (path: string) => committed.has(path) || ![path, ...foldersAbove(path)].some((one) => foreign.has(one));
  const isProtected = protectedBy(query.protect);
  const untracked = paths.untracked.filter((path) => isOwn(path) && !isProtected(path));
  return { changed: [...new Set([...paths.tracked.filter(isOwn), ...untracked])], untracked };
}

/** Files in which HEAD differs from the merge base only because a merge is not committed yet. */
export async function broughtByMerge(root: string, mergeBase: string): Promise<Set<string>> {
  const { committed, tracked, untracked } = await changedSince(root, mergeBase);
  const own = new Set([...tracked, ...untracked]);
  return new Set(committed.filter((path) => !own.has(path)));
}
