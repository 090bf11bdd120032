import { InputError } from "../errors.ts";

export const MEBIBYTE = 1024 * 1024;

/** A larger file is watched by its size and time, and cannot be restored. */
export const MAX_STORED_FILE_BYTES = 20 * MEBIBYTE;

/** The most that one diff, or one reading of stored files, may hold. */
export const MAX_LOADED_BYTES = 100 * MEBIBYTE;

export class TooLargeError extends InputError {}

/** Counts the bytes kept in memory, and refuses to go past the limit. */
export function byteMeter(what: string): (bytes: number) => void {
  let total = 0;
  return (bytes) => {
    total += bytes;
    if (total <= MAX_LOADED_BYTES) return;
    throw new TooLargeError(
      `${what} is larger than ${MAX_LOADED_BYTES / MEBIBYTE} MiB.`,
      "Have git ignore generated files, and start again with --fresh, which takes the tree as it is.",
    );
  };
}
