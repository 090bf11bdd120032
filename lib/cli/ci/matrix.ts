import { existsSync } from "node:fs";
import { join } from "node:path";
import { Minimatch } from "minimatch";
import { matcherFor } from "../../engine/state/scope.ts";
import { InputError } from "../../errors.ts";
import { normaliseGlobs } from "../../request/scope-input.ts";
import { digest, STATE_FOLDER } from "../../store/ledger-address.ts";
import { visibleFiles } from "../../system/git/listings.ts";
import { foldersAbove } from "../../system/names.ts";
import { listSome } from "../../text.ts";

/** GitHub's limit for one matrix. */
const MOST_JOBS = 256;
const LONGEST_NAME = 80;

/** A name that any CI system takes for an artifact or a folder. It depends on the target alone, and no two share one. */
export function safeName(target: string): string {
  if (/^\w[\w-]*(\/[\w-]+)*$/.test(target) && target === target.toLowerCase() && target.length <= LONGEST_NAME)
    return target.replaceAll("/", ".");
  const words = target.normalize("NFD").replace(/\p{M}/gu, "").match(/\w+/g) ?? ["root"];
  return `${words.join("-").toLowerCase().slice(0, LONGEST_NAME)}-${digest(target).slice(0, 8)}`;
}

/** The job matrix of the folders that the globs match, from `cwd`. Ignored folders do not count. */
export async function matrixOf(cwd: string, typed: readonly string[]) {
  const globs = normaliseGlobs(cwd, typed);
  const wanted = globs.filter((glob) => !glob.startsWith("!")).map((glob) => new Minimatch(glob, { nocomment: true }));
  const isExcluded = matcherFor([
    STATE_FOLDER,
    ...globs.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : [])),
  ]);
  const targets = [...new Set((await visibleFiles(cwd)).flatMap(foldersAbove))]
    // A shell may have expanded the glob to names already.
    .filter((folder) => globs.includes(folder) || wanted.some((pattern) => pattern.match(folder)))
    .filter((folder) => folder !== "" && !isExcluded(folder) && existsSync(join(cwd, folder)))
    .sort();
  if (targets.length === 0)
    throw new InputError(
      `No folder in ${cwd} matches ${listSome(typed)}.`,
      "Give a glob of folders, such as 'plugins/*'.",
    );
  if (targets.length > MOST_JOBS)
    throw new InputError(
      `${targets.length} folders match, and a matrix holds ${MOST_JOBS} jobs at most.`,
      "Narrow the glob, or make several matrices.",
    );
  return { include: targets.map((target) => ({ target: target.replace(/^-/, "./-"), name: safeName(target) })) };
}

/** One line of ASCII that stays JSON in a step's output, in a log, and between a shell's single quotes. */
export function matrixText(matrix: Awaited<ReturnType<typeof matrixOf>>): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(matrix).replace(/[^ -~]|[#$'`<]/g, escaped);
}
