import { mkdirSync, readFileSync } from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { codeOf, InputError, isDiskFull, messageOf } from "../errors.ts";

/** The file is either as it was or as given, whenever the process dies. `durable` also waits for the disk. */
export function writeAtomic(
  path: string,
  content: string | Buffer,
  options: { durable?: boolean; mode?: number } = {},
): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, content, { fsync: options.durable ?? false, mode: options.mode });
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

/** A full disk is no fault of the input. */
export function cannotWrite(path: string, error: unknown): Error {
  const cause = `Could not write ${path}: ${messageOf(error)}.`;
  if (isDiskFull(error)) return Object.assign(new Error(cause), { code: "ENOSPC" });
  return new InputError(cause, "Make that folder writable and run again; what was saved before is whole.");
}

export function readIfPresent(path: string): string | null {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return null;
    throw error;
  }
}

/** The path from `root` with forward slashes, `.` for the root itself, or null if it lies outside. */
export function pathWithin(root: string, path: string): string | null {
  const inside = relative(root, path);
  if (inside === ".." || inside.startsWith(`..${sep}`) || isAbsolute(inside)) return null;
  return inside.split(sep).join("/") || ".";
}
