import { Minimatch } from "minimatch";
import { matcherFor } from "../engine/scope.ts";

export const DEFAULT_PROTECT: readonly string[] = ["**/.env*", ".code-improver.yaml"];

/** Whether a path is protected under any of these lists of the user's globs. */
export function protectedBy(...lists: (readonly string[])[]): (path: string) => boolean {
  const distinct = new Map(lists.map((globs) => [globs.join("\0"), globs]));
  const matchers = [...distinct.values()].map((globs) => matcherFor([...DEFAULT_PROTECT, ...globs]));
  return (path) => matchers.some((matches) => matches(path));
}

/**
 * Whether the user's globs lead into an ignored folder. A glob that starts with `**` does so only by matching the
 * folder itself, or every `node_modules` would be searched.
 */
export function leadsInto(globs: readonly string[]): (folder: string) => boolean {
  const matches = matcherFor(globs);
  const anchored = globs.filter((glob) => !/^(!|\*\*)/.test(glob)).map((glob) => new Minimatch(glob, { dot: true }));
  return (folder) =>
    matches(folder) || matches(`${folder}/*`) || anchored.some((pattern) => pattern.match(folder, true));
}
