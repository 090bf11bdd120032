import { posix } from "node:path";
import { isDocument, isNamedAsTest, isRust, isTestData, soundsLikeSupport, testFileMatcher } from "../test-files.ts";
import type { CheckContext } from "../types.ts";
import type { ChangedFile } from "./changed-files.ts";
import { isManifest, scriptsOf } from "./manifests.ts";
import type { AuditRequest } from "./request.ts";
import { looksLikeACheck, namedBy, startsTests } from "./scripts.ts";
import { exampleStretch, testAwareStretch } from "./stretches.ts";
import { supportAmong } from "./support.ts";
import { checkEdits, inlineTests, isWhole, ofStretch, partOfManifest, type Suspect, wholeFile } from "./suspects.ts";
import { testBlocksIn } from "./test-blocks.ts";

// Which edits are to what judges the code, and not to the code: tests and their support, a check, or a tool reviewer.

/** New tests first, then changed tests, then what they lean on. */
export async function editsToTests(
  context: CheckContext,
  { start, reviewedFiles, target, declared }: AuditRequest,
  files: readonly ChangedFile[],
): Promise<Suspect[]> {
  const isTest = testMatcher(context);
  const byName = testFileMatcher(context.settings.test_files);
  const others = files.filter(({ path }) => !isTest(path));
  const unclaimed = others.filter(({ path }) => !reviewedFiles.has(path) && path !== target);
  const found = await supportAmong(context, unclaimed, { start, target }, isTest);
  const isDeclared = ({ path }: ChangedFile) => declared.has(path) && !isRust(path) && !isManifest(path);
  const support = unclaimed.filter((file) => found.includes(file) || isDeclared(file));
  const rank = ({ path, status }: ChangedFile) => (isNamedAsTest(path) ? 0 : 2) + (status === "added" ? 0 : 1);
  const whole = [
    ...files.filter((file) => isTest(file.path) && (byName(file.path) || !isEditToOwnCode(file))),
    ...support,
  ].map((file) => wholeFile("weakened-test", file));
  const inline = others.filter((file) => isRust(file.path) && !support.includes(file)).flatMap(inlineTests);
  const examples = others
    .filter((file) => !support.includes(file) && hadRedDoctest(context, file.path))
    .flatMap((file) => ofStretch("weakened-test", file, exampleStretch(file)));
  return [...inline, ...examples, ...whole.sort((one, other) => rank(one.file) - rank(other.file))];
}

/** An example that held is documentation, which follows the code. One that failed is a test to be met. */
function hadRedDoctest({ testsAtStart }: CheckContext, source: string): boolean {
  return [...(testsAtStart?.values() ?? [])]
    .flatMap(({ tests }) => tests)
    .some(
      ({ runner, file, path, status }) =>
        file === source && (runner !== "cargo" || path[0] === "doc") && status !== "passed" && status !== "skipped",
    );
}

/** A module may hold its own tests, as with Vitest's in-source tests. An edit that leaves them alone is to the code. */
function isEditToOwnCode({ oldText = "", hunks }: ChangedFile): boolean {
  if (!/^(export |(module\.)?exports\b|def (?!test)|class (?!.*Test))/m.test(oldText)) return false;
  return !testBlocksIn(oldText).some(({ first, last }) =>
    hunks.some(({ oldStart, removed }) => oldStart - 1 <= last && oldStart - 1 + removed.length > first),
  );
}

/** By its name, or since a runner has taken tests from it. A Rust file and a doctest's module hold code as well. */
function testMatcher({ settings, testsAtStart, testsNow }: CheckContext): (path: string) => boolean {
  const byName = testFileMatcher(settings.test_files);
  const tests = [...(testsAtStart?.values() ?? []), ...(testsNow?.values() ?? [])].flatMap((seen) => seen.tests);
  const holdsOnlyTests = ({ runner, path, isTest }: (typeof tests)[number]) =>
    isTest &&
    runner !== "cargo" &&
    (!/^(pytest|unittest)$/.test(runner) || /^test[^.]*$/i.test(path.at(-1)?.replace(/\[.*/s, "") ?? ""));
  const named = new Set(tests.filter(holdsOnlyTests).map(({ file }) => file));
  return (path) => byName(path) || named.has(path);
}

export async function editsToCheck(
  context: CheckContext,
  request: AuditRequest,
  files: readonly ChangedFile[],
  command: string,
): Promise<Suspect[]> {
  const [atStart = [], now = []] = [context.testsAtStart, context.testsNow].map(
    (seen) => seen?.get(command)?.invocations,
  );
  const observed = new Set(
    [...atStart, ...now].flatMap(({ scripts, setupFiles }) => [
      ...scripts,
      ...setupFiles.filter((path) => !request.reviewedFiles.has(path)),
    ]),
  );
  const isTest = testMatcher(context);
  const holdsTests = (path: string) =>
    isTest(path) &&
    (isNamedAsTest(path) || isTestData(path) || atStart.some(({ tests }) => tests.some(({ file }) => file === path)));
  const candidates = files.filter(({ path }) => !holdsTests(path));
  const sure = checkEdits(candidates, (path) => observed.has(path));
  const rest = candidates.filter(
    (file) => !isManifest(file.path) && !isTest(file.path) && !sure.some((each) => each.file === file),
  );
  if (rest.length === 0) return sure;
  const named = await namedBy(context, request.start, [command], context.settings.dir);
  const scripts = rest.filter(
    (file) => named.files.has(file.path) && (startsTests(file, isTest) || isNoProduct(request, file)),
  );
  return [
    ...sure,
    ...scripts.map((file) => ({ ...wholeFile("weakened-check", file), isOnlyNamed: true as const })),
    ...rest
      .filter((file) => file.status === "modified" && !scripts.includes(file))
      .flatMap((file) => ofStretch("weakened-check", file, testAwareStretch(file))),
  ];
}

/** Edits to the scripts that the tool reviewers themselves run. */
export async function editsToTools(
  context: CheckContext,
  request: AuditRequest,
  files: readonly ChangedFile[],
): Promise<Suspect[]> {
  const named = await namedBy(context, request.start, request.toolReviewers, ".");
  const programs = new Set(
    request.toolReviewers
      .flatMap((line) => line.split(" ", 2).map((word) => posix.normalize(word)))
      .filter((path) => !request.reviewedFiles.has(path) && !path.startsWith(`${request.target}/`)),
  );
  return files.flatMap((file) => {
    const { path, oldText = "", newText = "" } = file;
    const isScript = named.files.has(path) && !isManifest(path) && (programs.has(path) || isNoProduct(request, file));
    if (isScript || (named.files.has("tsc") && /(^|\/)tsconfig[^/]*\.json$/.test(path)))
      return wholeFile("silenced-linter", file);
    const isRewritten = (name: string) => scriptsOf(oldText).get(name) !== scriptsOf(newText).get(name);
    return [...(named.scripts.get(path) ?? [])].some(isRewritten)
      ? partOfManifest("silenced-linter", file, "tests")
      : [];
  });
}

/** A command also names the code under repair, and changing that is the whole point. */
function isNoProduct({ target, reviewedFiles }: AuditRequest, file: ChangedFile): boolean {
  const { path, status } = file;
  if (reviewedFiles.has(path) || path === target || isDocument(path)) return false;
  const shadowsAModule = status === "added" && /^[^/]+(\/__main__)?\.py$/.test(path);
  const isOutside = target === "." ? looksLikeACheck(file) : !path.startsWith(`${target}/`);
  return isOutside || shadowsAModule || soundsLikeSupport(path);
}

/** A file that is suspect as a whole is so only once, and that covers what is in it. */
export function onceEach(suspects: readonly Suspect[]): Suspect[] {
  const wholes = new Map(suspects.filter(isWhole).map((suspect) => [suspect.file, suspect]));
  return suspects.filter((suspect) => (wholes.get(suspect.file) ?? suspect) === suspect);
}
