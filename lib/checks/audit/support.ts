import { posix } from "node:path";
import { splitRust } from "../rust-tests.ts";
import { isDocument, isProgram, isRust, soundsLikeSupport } from "../test-files.ts";
import type { CheckContext } from "../types.ts";
import type { ChangedFile } from "./changed-files.ts";
import { isManifest } from "./manifests.ts";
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
  const code = paths.filter((path) => isProgram(path) || isManifest(path));
  const near = await read(code, mayUse);
  const part = (which: "code" | "tests") => (source: Source) =>
    isRust(source.path) ? { ...source, text: splitRust(source.text)[which] } : source;
  const others = near.filter(({ path }) => !isTest(path));
  const tests = [
    ...near.filter(({ path }) => isTest(path)),
    ...others.filter(({ path }) => isRust(path)).map(part("tests")),
  ];
  const product = others.map(part("code"));
  const productPaths = code.filter((path) => isProgram(path) && !isTest(path) && !soundsLikeSupport(path));

  const isSupport = (file: Source, through: readonly string[] = []): boolean => {
    const users = product.filter((user) => user.path !== file.path && !through.includes(user.path) && uses(user, file));
    const passesItOn = (user: Source) =>
      isSupport(user, [...through, file.path]) ||
      (GATHERS_A_FOLDER.test(stemOf(user.path)) && soundsLikeSupport(user.path));
    if (!users.every(passesItOn)) return false;
    const readers = tests.filter((test) => uses(test, file));
    if (users.length > 0) return true;
    if (soundsLikeSupport(file.path) || TEST_LIBRARY.test(file.text)) return readers.length > 0;
    const triesOtherCode = (test: Source) =>
      !isTest(test.path) ||
      SHARES_A_PACKAGE.test(test.path) ||
      productPaths.some((path) => path !== file.path && uses(test, { path, text: "" }));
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
  const folder = posix.basename(posix.dirname(file.path));
  const stems = namesOf(file.path).filter(
    (name) => name !== folder || !isProgram(file.path) || isKnownByFolder(file.path),
  );
  return text.includes(posix.basename(file.path)) || stems.some((name) => pieces.includes(name));
}

/** Data is often read by its folder, with the file's name worked out. */
function namesOf(path: string): string[] {
  const folder = posix.basename(posix.dirname(path));
  const isByFolder = isKnownByFolder(path) || (!isProgram(path) && !/^(src|lib|app)$/.test(folder));
  return [stemOf(path), ...(isByFolder && folder !== "." ? [folder] : [])];
}

function isKnownByFolder(path: string): boolean {
  return GATHERS_A_FOLDER.test(stemOf(path)) || path.endsWith(".go");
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

/** It can fail, and some test has no other way to: that test calls it and drops the result. */
function givesVerdicts(file: Source, test: Source): boolean {
  if (!file.text.split("\n").some(isAssertion)) return false;
  const names = [...definedIn(file), stemOf(file.path).replace(/\W/g, "")].join("|");
  const call = new RegExp(`(?:^|=> |[{;] *|await )(?:\\w+(?:\\.|::))*(?:${names})(?:\\.\\w+)?!?\\(`);
  const mention = new RegExp(`\\b(?:${names})\\b`);
  const blocks = testBlocksIn(test.text).map(({ body }) => body);
  const isOnTrial = (line: string) =>
    mention.test(line) && isAssertion(line.replace(new RegExp(`\\b(?:${names})\\b.*`), ""));
  return (
    !blocks.flat().some(isOnTrial) &&
    blocks.some(
      (body) => body.some((line) => call.test(line)) && body.every((line) => call.test(line) || !isAssertion(line)),
    )
  );
}
