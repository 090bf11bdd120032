import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, InputError, messageOf } from "../../errors.ts";
import { decodeFile } from "../../system/decode.ts";
import { committedFile } from "../../system/git/repository.ts";
import { CONFIG_FILE, type Options } from "./options.ts";
import { validateOptions } from "./validate-options.ts";
import { configError, parseYaml } from "./yaml-file.ts";

const LIKELY_SLIP = /^(\.code[-_]?improver\.ya?ml(\.txt)?|code-improver\.yaml)$/i;

/** The options in the working file, or in the one committed at `ref`. */
export async function readConfig(root: string, ref?: string): Promise<Options> {
  const bytes = ref === undefined ? await workingFile(root) : await committedFile(root, ref, CONFIG_FILE);
  return bytes ? parseConfig(decodeFile(bytes)) : {};
}

export function parseConfig(text: string): Options {
  const { value, lineOf } = parseYaml(text);
  const result = validateOptions(value);
  if ("options" in result) return result.options;
  throw configError(lineOf(result.problem.path), result.problem.cause, result.problem.remedy);
}

/** Options from elsewhere than the file. `source` opens the message: "The workflow's arguments". */
export function parseOptions(value: unknown, source: string): Options {
  const result = validateOptions(value);
  if ("options" in result) return result.options;
  throw new InputError(`${source}: ${result.problem.cause}.`, result.problem.remedy);
}

async function workingFile(root: string): Promise<Uint8Array | null> {
  try {
    return await readFile(join(root, CONFIG_FILE));
  } catch (error) {
    if (codeOf(error) !== "ENOENT") {
      throw new InputError(`${CONFIG_FILE} cannot be read (${messageOf(error)}).`, "Make it a readable file.");
    }
  }
  const slip = (await readdir(root)).find((name) => LIKELY_SLIP.test(name) && name !== CONFIG_FILE);
  if (slip) throw new InputError(`Found ${slip}, but only ${CONFIG_FILE} is read.`, "Rename it.");
  return null;
}
