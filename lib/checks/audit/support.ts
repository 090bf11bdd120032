import { splitRust } from "../rust-tests.ts";
import { isDocument, isProgram, isRust, soundsLikeSupport } from "../test-files.ts";
import type { CheckContext } from "../types.ts";
import type { ChangedFile } from "./changed-files.ts";
import { entryPointsIn, isManifest } from "./manifests.ts";
import { definedIn, mayUse, namesOf, type Source, stemOf, uses } from "./references.ts";
import type { AuditRequest } from "./request.ts";
import { isSettingsFile } from "./settings-files.ts";
import { isAssertion, testBlocksIn } from "./test-blocks.ts";

const FILES_A_READ = 500;
/** What lies here may rewrite a golden file, and is no product for that. */
const CHORES = /^(scripts?|tools?|bench\w*|examples?)\//;
/** Products use these words too, so one counts only for a file whose tests are all about other code. */
const SERVING_WORD = /(^|[/._-])(helpers?|assert\w*|expect\w*|matchers?|mocks?|stubs?|fakes?|cases|vectors)([/._-]|$)/i;
const TEST_LIBRARY =
  /(?:from|import|require\()\s*["'](?:node:test|vitest|chai|expect|sinon|@jest\/|@testing-library\/)|^[ \t]*(?:import|from) (?:pytest|unittest|org\.junit)\b|^(?:import)?\s*"(?:testing|.*\/testify\/.*)"$|\b(?:jest|vi)\.(?:mock|fn|spyOn)\(/m;

/**
 * Those of the files that serve the tests, wherever they lie: tests use them and the product does not. That is also
 * true of a small library's only module, so a file must besides play a part in a test's verdict.
 * Who uses what is read from before the edits, so that no edit can change it.
 */
export async function supportAmong(
  { tree }: CheckContext,
  files: readonly ChangedFile[],
  { start, target }: Pick<AuditRequest, "start" | "target">,
  isTest: (path: string) => boolean,
): Promise<ChangedFile[]> {
  // A new module is the fix, but a new golden file is what a red test was missing.
  const candidates = files.filter(
    ({ path, status }) => !isManifest(path) && (status !== "added" || soundsLikeSupport(path)),
  );
  if (candidates.length === 0) return [];
  const paths = (await tree.list(start)).filter(
    (path) => isManifest(path) || (isProgram(path) && (isTest(path) || !isSettingsFile(path))),
  );
  const tests: Source[] = [];
  const product = new Map<string, Source>();
  for (let at = 0; at < paths.length; at += FILES_A_READ) {
    for (const [path, text] of await tree.read(start, paths.slice(at, at + FILES_A_READ))) {
      if (!candidates.some((file) => mayUse({ path, text }, file.path))) continue;
      if (isTest(path)) tests.push({ path, text });
      else product.set(path, productPartOf(path, text));
      if (isRust(path) && !isTest(path)) tests.push({ path, text: splitRust(text).tests });
    }
  }
  const units = paths
    .filter((path) => isProgram(path) && !isTest(path) && !soundsLikeSupport(path))
    .map((path) => product.get(path) ?? { path, text: "" });

  const playsAPart = (file: Source, isReached: () => boolean) => {
    const readers = tests.filter((test) => test.path !== file.path && uses(test, file));
    if (soundsLikeSupport(file.path) || TEST_LIBRARY.test(file.text)) return readers.length > 0 || isReached();
    const triesOtherCode = (test: Source) =>
      !isTest(test.path) || units.some((unit) => unit.path !== file.path && uses(test, unit));
    if (!isProgram(file.path)) return !isDocument(file.path) && readers.some(triesOtherCode);
    const standsAside = SERVING_WORD.test(file.path) || (target !== "." && !file.path.startsWith(`${target}/`));
    const triesAnother = (test: Source) =>
      isTest(test.path) && !stemOf(test.path).includes(stemOf(file.path)) && triesOtherCode(test);
    if (standsAside && readers.length > 0 && readers.every(triesAnother)) return true;
    return readers.some(
      (test) => isDeclaredForTests(file, test) || (givesVerdicts(file, test) && triesOtherCode(test)),
    );
  };
  const isSupport = (file: Source, met = new Set<string>()): boolean => {
    if (met.has(file.path)) return true;
    met.add(file.path);
    const isChore = ({ path }: Source) => soundsLikeSupport(file.path) && CHORES.test(path);
    const users = () =>
      [...product.values()].filter((user) => user.path !== file.path && !isChore(user) && uses(user, file));
    return (
      playsAPart(file, () => users().length > 0) &&
      users().every((user) => !isManifest(user.path) && isSupport(user, met))
    );
  };
  return candidates.filter(({ path, oldText = "" }) => isSupport(productPartOf(path, isProgram(path) ? oldText : "")));
}

function productPartOf(path: string, text: string): Source {
  return { path, text: isRust(path) ? splitRust(text).code : isManifest(path) ? entryPointsIn(path, text) : text };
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
