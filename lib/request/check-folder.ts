import { existsSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../errors.ts";
import { pathWithin } from "../system/files.ts";
import { shellWord } from "../text.ts";
import type { Options } from "./config/options.ts";

/** Where the checks run, from the root. The config's folder starts at the root; a typed one may start at `cwd` too. */
export function checkFolder(root: string, cwd: string, options: Options, given: Options): string | undefined {
  const { check_dir: folder } = options;
  if (folder === undefined) return undefined;
  const starts = given.check_dir === undefined ? [root] : [cwd, root];
  const found = starts
    .flatMap((start) => [resolve(start, folder), resolve(start, folder.replaceAll("\\", "/"))])
    .filter((path) => existsSync(path) && statSync(path).isDirectory())
    .flatMap((path) => pathWithin(root, realpathSync(path)) ?? []);
  if (found[0] !== undefined) return found[0];
  throw new InputError(
    `The checks are to run in ${folder}, which is not a folder in ${root}.`,
    "Give --check-dir, or check_dir in the config, a folder from the repository's root.",
  );
}

/** Someone who starts in a package's folder expects `npm test` to be that package's. */
export function checkFolderNotes(subfolder: string, { check, pin_command, check_dir }: Options): string[] {
  if (subfolder === "." || check_dir !== undefined || !(check?.length || pin_command)) return [];
  return [
    `The checks run at the repository's root, not in ${subfolder}, where you started. --check-dir ${shellWord(subfolder)} runs them there.`,
  ];
}
