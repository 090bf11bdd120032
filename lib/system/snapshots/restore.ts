import * as fs from "node:fs";
import { codeOf, messageOf } from "../../errors.ts";
import { entriesIn, statOf } from "../disk.ts";
import { isPlainPath, obstacleAbove, statInside } from "../inside.ts";
import { MAX_STORED_FILE_BYTES } from "../limits.ts";
import { childOf, foldersAbove, onDisk, parentOf } from "../names.ts";
import { placeFile } from "../write-files.ts";
import { type StoredFile, storedFiles, withContent } from "./contents.ts";
import { type Baseline, loadBaseline, type SnapshotRecord } from "./records.ts";
import type { RestoreReport } from "./types.ts";

export interface RestoreRequest {
  root: string;
  store: string;
  record: SnapshotRecord;
  paths: readonly string[];
  asideFolder: string;
}

/** One path that fails is reported, and stops no other. */
export async function restoreFiles({ root, store, record, paths, asideFolder }: RestoreRequest) {
  const report: RestoreReport = { restored: [], movedAside: [], skipped: [] };
  const baseline = loadBaseline(store, record.baseline);
  const folders = new Map(baseline.listings);
  const files = await storedFiles(store, record, paths);
  const held = new Set(files.map(({ path }) => path));
  const whyNot = refusals(record, baseline);
  // Added files go first: one may stand where a folder belongs.
  for (const path of new Set(paths)) if (!held.has(path)) attempt(path, () => whyNot(path) ?? takeAway(path));
  for await (const [file, content] of withContent(store, files)) attempt(file.path, () => putBack(file, content));
  return report;

  function attempt(path: string, action: () => string | undefined): void {
    try {
      const why = action();
      if (why) report.skipped.push({ path, why });
    } catch (error) {
      if (!codeOf(error)) throw error;
      report.skipped.push({ path, why: messageOf(error) });
    }
  }

  function takeAway(path: string): string | undefined {
    const stats = statInside(root, path);
    if (!stats) return undefined;
    if (stats.isDirectory()) return "it is a folder";
    moveAside(root, path, asideFolder);
    report.movedAside.push(path);
    for (const folder of foldersAbove(path).reverse()) {
      if (folders.has(folder) || entriesIn(onDisk(root, folder))?.length !== 0) break;
      fs.rmdirSync(onDisk(root, folder));
    }
    return undefined;
  }

  function putBack(file: StoredFile, content: Buffer): string | undefined {
    const obstacle = obstacleAbove(root, file.path);
    if (obstacle) return `${obstacle} is no longer a folder`;
    const present = statOf(onDisk(root, file.path));
    if (present?.isDirectory() && !removeIfHollow(root, file.path)) return "a folder with files stands in its place";
    if (present?.isFile() && present.size > MAX_STORED_FILE_BYTES) {
      // No snapshot holds this content, so it must not be overwritten.
      moveAside(root, file.path, asideFolder);
      report.movedAside.push(file.path);
    }
    for (const folder of foldersAbove(file.path).filter((folder) => !statOf(onDisk(root, folder)))) {
      const mode = folders.get(folder)?.mode;
      fs.mkdirSync(onDisk(root, folder));
      if (mode !== undefined) fs.chmodSync(onDisk(root, folder), mode | 0o700);
    }
    placeFile(root, file, content);
    report.restored.push(file.path);
    return undefined;
  }
}

/** Why a path that is not stored may have been there all the same. */
function refusals(record: SnapshotRecord, baseline: Baseline): (path: string) => string | undefined {
  const watched = new Map(record.watched);
  const unseen = new Set([...record.ignored.map(([path]) => path), ...baseline.exclude.map((folder) => `${folder}/`)]);
  return (path) => {
    if (!isPlainPath(path)) return "it is not a path in the working tree";
    if (watched.has(path)) return "only its size and time were recorded";
    const isUnseen = unseen.has(path) || foldersAbove(path).some((folder) => unseen.has(`${folder}/`));
    return isUnseen ? "it is ignored, so it was not stored" : undefined;
  };
}

/** Removes a folder that holds nothing but folders. */
function removeIfHollow(root: string, folder: string): boolean {
  const entries = entriesIn(onDisk(root, folder));
  const hollow = entries?.every((entry) => entry.isDirectory() && removeIfHollow(root, childOf(folder, entry.name)));
  if (hollow) fs.rmdirSync(onDisk(root, folder));
  return hollow ?? false;
}

function moveAside(root: string, path: string, asideFolder: string): void {
  let name = path;
  for (let copy = 2; obstacleAbove(asideFolder, name) || statOf(onDisk(asideFolder, name)); copy++) {
    name = `${copy}/${path}`;
  }
  const [from, to] = [onDisk(root, path), onDisk(asideFolder, name)];
  fs.mkdirSync(onDisk(asideFolder, parentOf(name)), { recursive: true, mode: 0o700 });
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (codeOf(error) !== "EXDEV") throw error;
    if (statOf(from)?.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from, "buffer"), to);
    else fs.copyFileSync(from, to);
    fs.unlinkSync(from);
  }
}
