import { existsSync } from "node:fs";
import { copyFile, lstat, mkdir, readdir, realpath, stat, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { nullOn } from "../../errors.ts";
import { pathWithin } from "../../system/files.ts";
import { GitError } from "../../system/git/git.ts";
import { ignoredPaths } from "../../system/git/listings.ts";
import { obstacleAbove } from "../../system/inside.ts";

// Build output is left out on purpose: it was made from the fixed code.
const INSTALLED =
  /(^|\/)(node_modules|bower_components|vendor|deps|Pods|__pypackages__|\.bundle|\.pnp\.[\w.]+|\.yarn(\/[\w.-]+)?)$/;
const CACHE = /^\.(cache|vite|vite-temp|vitest|tmp)$/;

/** The ignored paths that hold installed packages. */
export async function findDependencies(root: string): Promise<string[]> {
  const ignored = (await nullOn(GitError, ignoredPaths(root))) ?? [];
  // A virtualenv ignores its own content, and git may then list that in place of the folder.
  const paths = ignored.map((path) => path.replace(/\/(pyvenv\.cfg)?$/, ""));
  return [...new Set(paths)].filter((path) => isInstalled(root, path));
}

export function isInstalled(root: string, path: string): boolean {
  return INSTALLED.test(path) || isVirtualenv(join(root, path));
}

export function isVirtualenv(folder: string): boolean {
  return existsSync(join(folder, "pyvenv.cfg")) || existsSync(join(folder, "conda-meta"));
}

export async function linkDependencies(root: string, copy: string, paths: readonly string[]): Promise<void> {
  for (const path of paths) {
    const [from, to] = [join(root, path), join(copy, path)];
    if (!existsSync(from) || obstacleAbove(copy, path) || (await lstat(to).catch(() => null))) continue;
    await mkdir(dirname(to), { recursive: true });
    await (/(^|\/)node_modules$/.test(path) ? linkPackages(from, to, { root, copy }) : link(from, to));
  }
}

/**
 * Links the packages one by one. So caches are written in the copy, and a workspace's link to the project's own code
 * can point at the copy's.
 */
async function linkPackages(from: string, to: string, trees: { root: string; copy: string }): Promise<void> {
  await mkdir(to);
  const linkOne = async (name: string) => {
    const source = await realpath(join(from, name)).catch(() => null);
    if (source === null || CACHE.test(name)) return;
    if (name.startsWith("@") || name === ".bin") return linkPackages(source, join(to, name), trees);
    const own = pathWithin(trees.root, source);
    const isWorkspace = own !== null && !own.split("/").includes("node_modules");
    return link(source, join(to, name), isWorkspace ? join(trees.copy, own) : source);
  };
  await Promise.all((await readdir(from)).map(linkOne));
}

async function link(source: string, path: string, target = source): Promise<void> {
  // Windows lets anyone link a folder, but not a file.
  if (process.platform === "win32" && (await stat(source)).isFile()) return copyFile(source, path);
  return symlink(target, path, "junction");
}
