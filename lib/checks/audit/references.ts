import { posix } from "node:path";
import { isProgram } from "../test-files.ts";

// Who uses a file, read in the same way in every language: by its name in an import or a string.

/** A file's text. A Rust file with inline tests is two of these. */
export interface Source {
  path: string;
  text: string;
}

const IMPORT_LINE = /^[ \t]*(?:import|from|(?:pub(?:\(\w+\))? )?(?:use|mod)|using|require\w*|source|#include)\b.*/gm;
const QUOTED = /"[^"\n]*"|'[^'\n]*'|`[^`\n]*`/g;
const COMMENT_LINE = /^[ \t]*(?:\/\/(?!go:)|\/\*|\* |# ).*/gm;
const DEFINITION =
  /\b(?:function\*?|def|fn|func(?: \([^)]*\))?|fun|class|type|macro_rules!|export (?:const|let)|^(?:const|var)) +(\w+)|\bexports\.(\w+) *=/gm;
const SHARES_A_PACKAGE = /\.(go|java|kt|scala|cs|swift)$/;
const GATHERS_A_FOLDER = /^(index|__init__|mod)$/;

function oncePerSource<Value>(read: (source: Source) => Value): (source: Source) => Value {
  const known = new WeakMap<Source, Value>();
  return (source) => {
    const value = known.get(source) ?? read(source);
    known.set(source, value);
    return value;
  };
}

const codeOf = oncePerSource(({ text }) => text.replace(COMMENT_LINE, ""));
const wordsOf = oncePerSource((source) => new Set(codeOf(source).match(/\w+/g)));
const namesIn = oncePerSource((source) => {
  const references = [...(codeOf(source).match(QUOTED) ?? []), ...(codeOf(source).match(IMPORT_LINE) ?? [])];
  // A phrase in quotes is a message, and names no file.
  return new Set(references.flatMap((each) => (/^["'`].* /.test(each) ? [] : each.split(/[^\p{L}\p{N}_-]+/u))));
});

export const definedIn = oncePerSource(({ text }) =>
  [...text.matchAll(DEFINITION)].flatMap(([, declared, exported]) => declared ?? exported ?? []),
);

/** A quick sieve for `uses`. */
export function mayUse({ path, text }: Source, file: string): boolean {
  return isInPackageOf(path, file) || namesOf(file).some((name) => text.includes(name));
}

export function uses(user: Source, file: Source): boolean {
  if (isInPackageOf(user.path, file.path)) return definedIn(file).some((name) => wordsOf(user).has(name));
  const names = namesIn(user);
  const namesFile = () => names.has(stemOf(file.path)) || codeOf(user).includes(posix.basename(file.path));
  const folder = folderOf(file.path);
  if (folder === null || user.path.startsWith(`${posix.dirname(file.path)}/`)) return namesFile();
  // Data is often read by its folder, with the file's name worked out.
  const isKnownByFolder =
    !isProgram(file.path) || GATHERS_A_FOLDER.test(stemOf(file.path)) || file.path.endsWith(".go");
  return names.has(folder) && (isKnownByFolder || namesFile());
}

function isInPackageOf(user: string, file: string): boolean {
  return SHARES_A_PACKAGE.test(file) && posix.dirname(user) === posix.dirname(file);
}

export function namesOf(path: string): string[] {
  return [stemOf(path), folderOf(path) ?? []].flat();
}

/** Null for a folder that a reference to the file need not name. */
function folderOf(path: string): string | null {
  const folder = posix.basename(posix.dirname(path));
  return /^(\.|src|lib|app)$/.test(folder) ? null : folder;
}

export function stemOf(path: string): string {
  return posix.basename(path).replace(/(?<=.)\..*/, "");
}
