import { Minimatch } from "minimatch";

/**
 * Whether a path matches the globs. A plain name also covers what lies under it, dotfiles count, and a glob that
 * starts with `!` takes paths out again.
 */
export function matcherFor(globs: readonly string[]): (path: string) => boolean {
  const included = globs.filter((glob) => !glob.startsWith("!")).map(compile);
  const excluded = globs.filter((glob) => glob.startsWith("!")).map((glob) => compile(glob.slice(1)));
  return (path) => included.some((matches) => matches(path)) && !excluded.some((matches) => matches(path));
}

/** Whether the globs can match anything in a folder. */
export function reachesInto(globs: readonly string[], folder: string): boolean {
  const isExcluded = globs.some((glob) => glob.startsWith("!") && compile(glob.slice(1))(`${folder}/`));
  const leadsIn = (glob: string) =>
    compile(glob)(folder) || glob.startsWith(`${folder}/`) || patternOf(glob).match(folder, true);
  return !isExcluded && globs.some((glob) => !glob.startsWith("!") && leadsIn(glob));
}

function patternOf(glob: string): Minimatch {
  return new Minimatch(glob, { dot: true, nocomment: true, nonegate: true });
}

function compile(glob: string): (path: string) => boolean {
  const pattern = patternOf(glob);
  return (path) => path === glob || path.startsWith(`${glob}/`) || pattern.match(path);
}

/** A glob that matches this very path, whatever its characters. */
export function literalGlob(path: string): string {
  return path.replace(/[\\*?[\]{}()!]/g, "\\$&");
}

/** A glob for everything in a folder; `.` is the root. */
export function folderGlob(folder: string): string {
  return folder === "." ? "**" : `${literalGlob(folder)}/**`;
}
