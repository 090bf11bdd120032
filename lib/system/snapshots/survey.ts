import { accessSync, constants, type Stats } from "node:fs";
import { listSome } from "../../text.ts";
import { ifThere, isRecent, stampOf, statOf } from "../disk.ts";
import { MAX_STORED_FILE_BYTES, MEBIBYTE } from "../limits.ts";
import { childOf, onDisk } from "../names.ts";
import { isPlaceholder } from "../sandbox.ts";
import { namesOf, type Walk } from "./walk.ts";

/** What git's index cannot say about the files. */
export interface Survey {
  /** Gone, or no longer storable. */
  dropped: string[];
  modes: [string, number][];
  watched: [string, string][];
  recent: [string, string][];
}

export function usualMode(executable: boolean, umask: number): number {
  return (executable ? 0o777 : 0o666) & ~umask;
}

export function emptySurvey(): Survey {
  return { dropped: [], modes: [], watched: [], recent: [] };
}

/** Adds the files to the survey, and gives those that can be stored. */
export function surveyFiles(survey: Survey, root: string, paths: readonly string[], umask: number): string[] {
  const started = Date.now();
  const user = process.getuid?.();
  const storable: string[] = [];
  for (const path of paths) {
    const stats = statOf(onDisk(root, path));
    if (!stats || isPlaceholder(path, stats) || !(stats.isFile() || stats.isSymbolicLink())) {
      survey.dropped.push(path);
    } else if (stats.size > MAX_STORED_FILE_BYTES || gitRefuses(path, stats) || !isReadable(path, stats)) {
      survey.dropped.push(path);
      survey.watched.push([path, sizeAndTime(stats)]);
    } else {
      storable.push(path);
      if (hasUnusualMode(stats, umask)) survey.modes.push([path, stats.mode & 0o7777]);
      if (isRecent(stats, started)) survey.recent.push([path, stampOf(stats)]);
    }
  }
  return storable;

  function isReadable(path: string, stats: Stats): boolean {
    if (stats.isSymbolicLink() || (stats.uid === user && stats.mode & 0o400)) return true;
    return ifThere(() => accessSync(onDisk(root, path), constants.R_OK) ?? true) ?? false;
  }
}

/** Git leaves these out of an index, and need not fail as it does. */
function gitRefuses(path: string, stats: Stats): boolean {
  return /(^|\/)\.git(\/|$)/i.test(path) || (stats.isSymbolicLink() && /(^|\/)\.gitmodules(\/|$)/i.test(path));
}

function hasUnusualMode(stats: Stats, umask: number): boolean {
  if (process.platform === "win32" || stats.isSymbolicLink()) return false;
  return (stats.mode & 0o7777) !== usualMode((stats.mode & 0o100) !== 0, umask);
}

function sizeAndTime(stats: Stats): string {
  return `${stats.size}:${stats.mtimeMs}:${stats.mode}`;
}

export function surveyIgnored(root: string, { listings }: Walk): [string, string][] {
  const ignored: [string, string][] = [];
  for (const [folder, listing] of listings) {
    for (const name of namesOf(listing.ignoredFolders)) ignored.push([`${childOf(folder, name)}/`, ""]);
    for (const name of namesOf(listing.ignoredFiles)) {
      const path = childOf(folder, name);
      const stats = statOf(onDisk(root, path));
      if (stats && !isPlaceholder(path, stats)) ignored.push([path, sizeAndTime(stats)]);
    }
  }
  return ignored;
}

export function notesOn({ watched }: Survey, { unreadable }: Walk): string[] {
  const notes: string[] = [];
  if (watched.length > 0) {
    const paths = listSome(watched.map(([path]) => path));
    const reason = `over ${MAX_STORED_FILE_BYTES / MEBIBYTE} MiB, or git cannot read it`;
    notes.push(`Watched by size and time only, so undo cannot restore it (${reason}): ${paths}.`);
  }
  if (unreadable.length > 0) notes.push(`Not watched, since the folder cannot be read: ${listSome(unreadable)}.`);
  return notes;
}

/** The baseline holds no copy of an ignored file that only a later glob protects. */
export function notesOnLateGlobs(protect: readonly string[], atBaseline: readonly string[]): string[] {
  const late = protect.filter((glob) => !atBaseline.includes(glob));
  if (late.length === 0) return [];
  return [`Ignored files that match the new protect globs (${listSome(late)}) are guarded only after --fresh.`];
}
