import { realpathSync } from "node:fs";
import { posix, win32 } from "node:path";
import { ifThere } from "../../system/disk.ts";

/** Gives a path as git names it. One that leaves the repository starts with `../`; the root itself is "". */
export type ToRepositoryPath = (path: string) => string;

const WINDOWS_ABSOLUTE = /^([a-z]:\/|\/\/[^/])/i;
const ELSEWHERE = /^([a-z]:\/|~\/|[a-z][a-z\d+.-]*:\/\/)/i;

/** Works on the text alone: a path from a reply is never opened. */
export function repositoryPaths(root: string): ToRepositoryPath {
  // Tools print the real path of a root that was reached through a link, such as /tmp on macOS.
  const given = withSlashes(root);
  const real = withSlashes(ifThere(() => realpathSync.native(root)) ?? root);
  return (text) => {
    const path = withSlashes(fromFileUri(text.trim()));
    const relative = relativeTo(given, path);
    if (!leavesRepository(relative) || real === given || !win32.isAbsolute(path)) return relative;
    const fromReal = relativeTo(real, path);
    return leavesRepository(fromReal) ? relative : fromReal;
  };
}

export function leavesRepository(path: string): boolean {
  return path.startsWith("../");
}

/** A `%` that starts no valid escape stands for itself, as it does for tools that encode nothing. */
export function percentDecode(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
}

function relativeTo(root: string, path: string): string {
  const onWindows = WINDOWS_ABSOLUTE.test(root);
  if (ELSEWHERE.test(path) && !(onWindows && WINDOWS_ABSOLUTE.test(path))) return outside(path);
  const system = onWindows ? win32 : posix;
  const relative = withSlashes(system.relative(root, system.resolve(root, path)));
  if (WINDOWS_ABSOLUTE.test(relative)) return outside(relative);
  return relative === ".." ? "../" : relative;
}

function outside(path: string): string {
  return `..${posix.normalize(`/${path}`)}`;
}

function fromFileUri(text: string): string {
  if (!/^file:/i.test(text)) return text;
  const path = percentDecode(text.replace(/^file:(\/\/(localhost)?(?=\/|[a-z]:))?/i, ""));
  return path.replace(/^\/(?=[a-z]:)/i, "");
}

function withSlashes(path: string): string {
  return path.replaceAll("\\", "/");
}
