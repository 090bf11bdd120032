import { posix } from "node:path";
import type { CheckContext } from "../types.ts";
import type { ChangedFile } from "./changed-files.ts";
import { scriptsOf } from "./manifests.ts";

const SHELL_SCRIPT = /(\.((ba|z)?sh|bat|cmd|ps1|mk)|(^|\/)[^./]+)$/;
const SEPARATORS = /[\s"'`=;&|()<>@]+/;
const ABOUT_CHECKING = /check|test|lint|verif|valid|smoke|(^|\/)(ci|scripts?|tools?)[/.]/i;

export interface Named {
  /** They need not exist. */
  files: Set<string>;
  /** The names of package scripts, by their package.json. */
  scripts: Map<string, Set<string>>;
}

/**
 * What a command line names, itself or through the scripts that it names, as they were before the edits. No grammar is
 * read into it: this only widens what is put back and tried.
 */
export async function namedBy(
  { tree }: CheckContext,
  start: ChangedFile["before"],
  lines: readonly string[],
  folder: string,
): Promise<Named> {
  const named: Named = { files: new Set(), scripts: new Map() };
  const existing = new Set(await tree.list(start));
  const textOf = async (path: string) => (existing.has(path) && (await tree.read(start, [path])).get(path)) || "";
  const follow = async (text: string, from: string): Promise<void> => {
    const words = new Set(text.replaceAll("\\", "/").split(SEPARATORS).filter(Boolean));
    const isProject = (path: string) =>
      ["package.json", "Makefile"].some((name) => existing.has(posix.join(path, name)));
    for (const base of new Set([from, ...[...words].map((word) => posix.join(from, word)).filter(isProject)])) {
      const manifest = posix.join(base, "package.json");
      const followed = named.scripts.get(manifest) ?? new Set();
      named.scripts.set(manifest, followed);
      for (const [name, script] of scriptsOf(await textOf(manifest))) {
        if (followed.has(name) || !(words.has(name) || words.has(name.replace(/^(pre|post)/, "")))) continue;
        followed.add(name);
        await follow(script, base);
      }
      for (const path of [...words].flatMap(spellingsOf).map((name) => posix.join(base, name))) {
        if (named.files.has(path)) continue;
        named.files.add(path);
        if (SHELL_SCRIPT.test(path) && existing.has(path)) await follow(await textOf(path), base);
      }
    }
  };
  for (const line of lines) await follow(line, folder);
  return named;
}

/** A new unittest.py at the root would be run in place of Python's own. */
function spellingsOf(word: string): string[] {
  const module = word.replaceAll(".", "/");
  return [
    word.replace(/^\$\{?\w+\}?\//, ""),
    `${module}.py`,
    `${module}/__main__.py`,
    ...(word === "make" ? ["Makefile"] : []),
  ];
}

/** Its words name a test file, so it starts tests even where no runner says so. */
export function startsTests({ path, oldText = "" }: ChangedFile, isTest: (path: string) => boolean): boolean {
  return SHELL_SCRIPT.test(path) && oldText.split(SEPARATORS).some(isTest);
}

/** Where the target is the whole repository, nothing lies outside it, and this has to tell a check from the product. */
export function looksLikeACheck({ path, oldText = "" }: ChangedFile): boolean {
  return !/(^|\/)(src|lib|app|bin)\//.test(path) && (ABOUT_CHECKING.test(path) || /\bassert\b/.test(oldText));
}
