import { posix, resolve } from "node:path";
import { pathWithin } from "../../system/files.ts";
import { shellWord } from "../../text.ts";
import { isNamedAsTest, isTestData } from "../test-files.ts";
import type { CheckContext } from "../types.ts";

const LOADED_BY_THE_RUNNER = /(^|\/)(conftest|__init__)\.py$/;
const PROGRAM = /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|sh|bats|lua|swift|c|cc|cpp|exs?)$/i;

/** The file that a pin names. Models write `./a.py::test_b`, `a.js:12` and absolute paths too. */
export function fileOfPin(
  pin: string,
  root: string,
  files: ReadonlySet<string>,
  checkFolder = ".",
): string | undefined {
  const bare = pin
    .trim()
    .replaceAll("\\", "/")
    .replace(/(::| > |#|:\d).*$/s, "");
  return [".", checkFolder]
    .flatMap((folder) => [pin, bare].flatMap((name) => pathWithin(root, resolve(root, folder, name)) ?? []))
    .find((path) => files.has(path));
}

/**
 * Those of the changed test files that the pins need in order to run. Other tests stay behind: one that fails on the
 * old code would lend its bite to the pins.
 */
export async function helpersOf(
  { tree, current }: CheckContext,
  pins: readonly string[],
  changed: readonly string[],
): Promise<string[]> {
  const others = changed.filter((path) => !pins.includes(path));
  const texts = await tree.read(current, [...pins, ...others]);
  const helpers = new Set(
    others.filter((path) => isTestData(path) || LOADED_BY_THE_RUNNER.test(path) || !PROGRAM.test(path)),
  );
  const users = [...pins, ...helpers];
  for (const user of users) {
    const words = new Set(texts.get(user)?.split(/[^\p{L}\p{N}_-]+/u));
    for (const path of others) {
      if (helpers.has(path) || !isHelperOf(user, words, path, texts.get(path) ?? "")) continue;
      helpers.add(path);
      users.push(path);
    }
  }
  return [...helpers];
}

/** Those of the changed files outside the tests that are data, and that these tests name. */
export async function dataOf(
  { tree, current }: CheckContext,
  tests: readonly string[],
  changed: readonly string[],
): Promise<string[]> {
  const text = [...(await tree.read(current, tests)).values()].join("\n");
  const isNamed = (path: string) =>
    text.includes(posix.basename(path)) || (isTestData(path) && text.includes(posix.basename(posix.dirname(path))));
  return changed.filter((path) => !PROGRAM.test(path) && isNamed(path));
}

function isHelperOf(user: string, words: ReadonlySet<string>, path: string, text: string): boolean {
  // Go and the JVM share helpers within a package without naming their files.
  const isSharedByPackage = /\.(go|kt)$/.test(path) && posix.dirname(path) === posix.dirname(user);
  if (isSharedByPackage || isNamedAsTest(path)) {
    const holdsTests = /\b(test|it|describe)(\.\w+)*\(|\bdef test|\bfunc Test|@Test|\bassert/.test(text);
    if (holdsTests) return false;
  }
  const name = posix.basename(path).replace(/\..*/, "");
  return (
    isSharedByPackage || words.has(name === "index" || name === "mod" ? posix.basename(posix.dirname(path)) : name)
  );
}

/** The command with `{files}` filled in, or null where the shell has no safe way to quote a name. */
export function fillFiles(command: string, files: readonly string[]): string | null {
  const names = files.map((file) => (/^[-@+]/.test(file) ? `./${file}` : file));
  const isWindows = process.platform === "win32";
  if (isWindows && names.some((name) => /["%!\r\n]/.test(name))) return null;
  const words = names.map((name) => (isWindows ? `"${name}"` : shellWord(name))).join(" ");
  return command.replace(/(["']?)\{files\}\1/g, (match, quote: string, offset: number) => {
    const open = openQuote(command.slice(0, offset));
    if (open === "" || isWindows) return words;
    // Inside a quoted string the names are meant for a second shell, as in `sh -c "pytest {files}"`.
    const inner = open === "'" ? words.replaceAll("'", "'\\''") : words.replace(/["$`\\]/g, "\\$&");
    return quote === open ? match.replace("{files}", () => words) : inner;
  });
}

function openQuote(start: string): string {
  return /["']/.exec(start.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs, ""))?.[0] ?? "";
}
