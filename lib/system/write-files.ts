import { randomUUID } from "node:crypto";
import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { statOf } from "./disk.ts";
import { isPlainPath, obstacleAbove, removeInside } from "./inside.ts";
import { childOf, onDisk, parentOf } from "./names.ts";
import { type StoredFile, storedFiles, withContent } from "./snapshots/contents.ts";
import type { SnapshotRecord } from "./snapshots/records.ts";

/** Replaces the file in one step, and never writes through a link. */
export function placeFile(root: string, file: Omit<StoredFile, "object">, content: Buffer, draftPath?: string): void {
  const { path, isLink, mode } = file;
  const draft = onDisk(root, draftPath ?? childOf(parentOf(path), `.${randomUUID()}.tmp`));
  try {
    if (isLink) symlinkSync(content, draft);
    else {
      writeFileSync(draft, content, { mode: 0o600 });
      chmodSync(draft, mode);
    }
    renameSync(draft, onDisk(root, path));
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export async function copyFiles(store: string, record: SnapshotRecord, folder: string, paths?: readonly string[]) {
  const files = await storedFiles(store, record, paths);
  const watched = new Set(record.watched.map(([path]) => path));
  const clear = (path: string) => removeInside(folder, path);
  mkdirSync(folder, { recursive: true });
  for (const path of paths ?? []) {
    if (!isPlainPath(path) || watched.has(path) || obstacleAbove(folder, path)) continue;
    if (!statOf(onDisk(folder, path))?.isDirectory()) clear(path);
  }
  let prepared = "";
  for await (const [file, content] of withContent(store, files)) {
    if (parentOf(file.path) !== prepared) {
      prepared = parentOf(file.path);
      const obstacle = obstacleAbove(folder, file.path);
      if (obstacle) clear(obstacle);
      mkdirSync(onDisk(folder, prepared), { recursive: true });
    }
    if (statOf(onDisk(folder, file.path))?.isDirectory()) clear(file.path);
    placeFile(folder, file, content);
  }
}
