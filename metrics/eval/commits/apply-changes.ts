import { cpSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Change } from "./fix-commits.ts";

/** Brings these changes into a folder, from an export of their commit. */
export function applyChanges(changes: readonly Pick<Change, "path" | "status">[], from: string, to: string): void {
  // All go first, since a folder may take the place of a file.
  for (const { path, status } of changes) if (status !== "added") rmSync(join(to, path), { force: true });
  for (const { path } of changes.filter(({ status }) => status !== "deleted")) {
    mkdirSync(dirname(join(to, path)), { recursive: true });
    rmSync(join(to, path), { recursive: true, force: true });
    cpSync(join(from, path), join(to, path), { verbatimSymlinks: true });
  }
}
