import { Minimatch } from "minimatch";
import { matcherFor } from "../../engine/state/scope.ts";

const DEFAULT_PROTECT: readonly string[] = ["**/.env*", ".code-improver.yaml"];

/** Matched apart from the user's globs, so that no `!` among them takes a path out. */
function isBuiltIn(path: string): boolean {
  builtIn ??= matcherFor(DEFAULT_PROTECT);
  return builtIn(path);
}
let builtIn: ((path: string) => boolean) | undefined;

/** By list of globs. A step asks for the same one many times, and some steps never match a path at all. */
const compiled = new Map<string, (path: string) => boolean>();

/** Whether a path is protected under any of these lists of the user's globs. */
export function protectedBy(...lists: (readonly string[])[]): (path: string) => boolean {
  const distinct = new Map(lists.map((globs) => [globs.join("\0"), globs]));
  return (path) => {
    if (isBuiltIn(path)) return true;
    for (const [key, globs] of distinct) {
      const matches = compiled.get(key) ?? matcherFor(globs);
      compiled.set(key, matches);
      if (matches(path)) return true;
    }
    return false;
  };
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
