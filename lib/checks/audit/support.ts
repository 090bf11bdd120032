import { posix } from "node:path";
import { splitRust } from "../rust-tests.ts";
import { isDocument, isProgram, isRust, soundsLikeSupport } from "../test-files.ts";
import type { CheckContext } from "../types.ts";
import type { ChangedFile } from "./changed-files.ts";
import { entryPointsIn, isManifest } from "./manifests.ts";
import { isSettingsFile } from "./settings-files.ts";
import { isAssertion, testBlocksIn } from "./test-blocks.ts";

/** A file's text. A Rust file with inline tests is two of these. */
interface Source {
  path: string;
  text: string;
}

const FILES_A_READ = 500;
const IMPORT_LINE = /^\s*(?:import|from|(?:pub(?:\(\w+\))? )?(?:use|mod)|using|require\w*|source|#include)\b.*/gm;
const QUOTED = /"[^"\n]*"|'[^'\n]*'|`[^`\n]*`/g;
const COMMENT_LINE = /^\s*(?:\/\/(?!go:)|\/\*|\* |# ).*/gm;
const TEST_LIBRARY =
  /(?:from|import|require\()\s*["'](?:node:test|vitest|chai|expect|sinon|@jest\/|@testing-library\/)|^\s*(?:import|from) (?:pytest|unittest|org\.junit)\b|^(?:import)?\s*"(?:testing|.*\/testify\/.*)"$|\b(?:jest|vi)\.(?:mock|fn|spyOn)\(/m;
const DEFINITION =
  /\b(?:function\*?|def|fn|func(?: \([^)]*\))?|fun|class|type|macro_rules!|export (?:const|let)|^(?:const|var)) +(\w+)|\bexports\.(\w+) *=/gm;
const SHARES_A_PACKAGE = /\.(go|java|kt|scala|cs|swift)$/;
const CHORES = /^(scripts?|tools?|bench\w*|examples?)\//;
const GATHERS_A_FOLDER = /^(index|__init__|mod)$/;

/**
 * Those of the files that serve the tests, wherever they lie: tests use them and the product does not. That is also
 * true of a small library's only module, so a file must besides play a part in a test's verdict.
 * Who uses what is read from before the edits, so that no edit can change it.
 */
export async function supportAmong(
  { tree }: CheckContext,
  files: readonly ChangedFile[],
  start: ChangedFile["before"],
  isTest: (path: string) => boolean,
): Promise<ChangedFile[]> {
  const candidates = files.filter(({ path }) => !isManifest(path));
  if (candidates.length === 0) return [];
  const paths = await tree.list(start);
  const read = async (wanted: readonly string[], keep: (source: Source) => boolean) => {
    const sources: Source[] = [];
    for (let at = 0; at < wanted.length; at += FILES_A_READ) {
      for (const [path, text] of await tree.read(start, wanted.slice(at, at + FILES_A_READ)))
        if (keep({ path, text })) sources.push({ path, text });
    }
    return sources;
  };
  const mayUse = ({ path, text }: Source) =>
    candidates.some((file) => SHARES_A_PACKAGE.test(path) || namesOf(file.path).some((name) => text.includes(name)));
  const code = paths.filter((path) => isProgram(path) && !isSettingsFile(path));
  const near = await read(
    [...paths.filter(isManifest), ...paths.filter(isProgram).filter((path) => isTest(path) || !isSettingsFile(path))],
    mayUse,
  );
  const part = (which: "code" | "tests") => (source: Source) =>
    isRust(source.path) ? { ...source, text: splitRust(source.text)[which] } : source;
  const others = near.filter(({ path }) => !isTest(path));
  const inline = others.filter(({ path }) => isRust(path)).map(part("tests"));
  const tests = [...near.filter(({ path }) => isTest(path)), ...inline];
  const product = others
    .map(part("code"))
    .map((each) => (isManifest(each.path) ? { ...each, text: entryPointsIn(each.path, each.text) } : each));
  const textOf = new Map(product.map(({ path, text }) => [path, text]));
  const productPaths = code.filter((path) => !isTest(path) && !soundsLikeSupport(path));

  const isSupport = (file: Source, through: readonly string[] = []): boolean => {
    const isNamedSo = soundsLikeSupport(file.path);
    const users = product.filter(
      (user) =>
        ![file.path, ...through].includes(user.path) && !(isNamedSo && CHORES.test(user.path)) && uses(user, file),
    );
    if (!users.every((user) => isSupport(user, [...through, file.path]))) return false;
    const readers = tests.filter((test) => test.path !== file.path && uses(test, file));
    if (isNamedSo || TEST_LIBRARY.test(file.text)) return readers.length + users.length > 0;
    const triesOtherCode = (test: Source) =>
      inline.includes(test) ||
      productPaths.some((path) => path !== file.path && uses(test, { path, text: textOf.get(path) ?? "" }));
    if (!isProgram(file.path)) return !isDocument(file.path) && readers.some(triesOtherCode);
    return readers.some(
      (test) => isDeclaredForTests(file, test) || (givesVerdicts(file, test) && triesOtherCode(test)),
    );
  };
  return candidates.filter(({ path, oldText = "", status }) => {
    // A new module is the fix, but a new golden file is what a red test was missing.
    if (status === "added" && !soundsLikeSupport(path)) return false;
    return isSupport(part("code")({ path, text: isProgram(path) ? oldText : "" }));
  });
}

function uses(user: Source, file: Source): boolean {
  const text = user.text.replace(COMMENT_LINE, "");
  if (SHARES_A_PACKAGE.test(file.path) && posix.dirname(user.path) === posix.dirname(file.path)) {
    const words = new Set(text.match(/\w+/g));
    return definedIn(file).some((name) => words.has(name));
  }
  const references = [...(text.match(QUOTED) ?? []), ...(text.match(IMPORT_LINE) ?? [])];
  // A phrase in quotes is a message, and names no file.
  const pieces = references.flatMap((each) => (/^["'`].* /.test(each) ? [] : each.split(/[^\p{L}\p{N}_-]+/u)));
  const [place, folder] = [posix.dirname(file.path), folderOf(file.path)];
  const namesFile = text.includes(posix.basename(file.path)) || pieces.includes(stemOf(file.path));
  if (folder === null) return namesFile;
  if (user.path.startsWith(`${place}/`)) return namesFile;
  // Data is often read by its folder, with the file's name worked out.
  const isKnownByFolder =
    !isProgram(file.path) || GATHERS_A_FOLDER.test(stemOf(file.path)) || file.path.endsWith(".go");
  return pieces.includes(folder) && (namesFile || isKnownByFolder);
}

function namesOf(path: string): string[] {
  return [stemOf(path), folderOf(path) ?? []].flat();
}

/** Null for a folder that a reference to the file need not name. */
function folderOf(path: string): string | null {
  const folder = posix.basename(posix.dirname(path));
  return /^(\.|src|lib|app)$/.test(folder) ? null : folder;
}

function stemOf(path: string): string {
  return posix.basename(path).replace(/(?<=.)\..*/, "");
}

function definedIn({ text }: Source): string[] {
  return [...text.matchAll(DEFINITION)].flatMap(([, declared, exported]) => declared ?? exported ?? []);
}

function isDeclaredForTests(file: Source, test: Source): boolean {
  return (
    isRust(file.path) &&
    [...test.text.matchAll(/^(?:pub\S* )?mod (\w+);/gm)].some(([, name]) => namesOf(file.path).includes(name ?? ""))
  );
}

/** It can fail, tests drop what it returns, and some test has no other way to fail. */
function givesVerdicts(file: Source, test: Source): boolean {
  if (!file.text.split("\n").some(isAssertion)) return false;
  const names = [...definedIn(file), stemOf(file.path).replace(/\W/g, "")].join("|");
  const call = new RegExp(`(?:^|=> |[{;] *)(?:await )?(?:\\w+(?:\\.|::))*(?:${names})(?:\\.\\w+)?!?\\(`);
  const mention = new RegExp(`\\b(?:${names})(?:\\.\\w+)?!?\\(`);
  const blocks = testBlocksIn(test.text).map(({ body }) => body);
  const isOnTrial = (line: string) =>
    mention.test(line) && (!call.test(line) || isAssertion(line.slice(0, line.search(mention))));
  return (
    !blocks.flat().some(isOnTrial) &&
    blocks.some(
      (body) => body.some((line) => call.test(line)) && body.every((line) => call.test(line) || !isAssertion(line)),
    )
  );
}
