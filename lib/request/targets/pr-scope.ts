import { posix } from "node:path";
import { folderGlob, literalGlob } from "../../engine/state/scope.ts";
import { foldersUpFrom } from "../../system/plugin-manifest.ts";

const TEST_FOLDER = /^(.*?\/)??(tests?|specs?|__tests__|e2e)\//i;

/**
 * The changed files' folders, and the test folders that serve them: those at the root, and those of any package that
 * holds a change. A changed file at the root adds only itself.
 */
export function scopeOfChange(changed: readonly string[], tracked: readonly string[]): string[] {
  const atRoot = changed.filter((path) => !path.includes("/"));
  const folders = new Set(changed.filter((path) => path.includes("/")).map((path) => posix.dirname(path)));
  const above = new Set([".", ...[...folders].flatMap(foldersUpFrom)]);
  for (const path of tracked) {
    const testFolder = TEST_FOLDER.exec(path)?.[0].slice(0, -1);
    if (testFolder && above.has(posix.dirname(testFolder))) folders.add(testFolder);
  }
  const outermost = [...folders].filter(
    (folder) => !foldersUpFrom(posix.dirname(folder)).some((parent) => folders.has(parent)),
  );
  return [...outermost.sort().map(folderGlob), ...atRoot.map(literalGlob)];
}
