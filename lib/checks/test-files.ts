import { matcherFor } from "../engine/state/scope.ts";

const TEST_FOLDER =
  /(^|\/)(tests?|specs?|e2e|cypress|testdata|__(tests?|mocks|snapshots|fixtures)__|(unit|integration)[-_]?tests?|[^/]+\.tests)\//i;
const TEST_NAMES = [
  /[._-](tests?|spec|cy)\.\w+(\.snap)?$/i,
  /(^|\/)(tests?|test[_-][^/]*)\.([cm]?[jt]sx?|py|rb|rs|sh|lua|php|r|c|cc|cpp)$/i,
  /[a-z\d](Tests?|Spec|IT)\.(java|kt|scala|groovy|cs|fs|php|swift)$/,
  /\.(bats|feature)$/,
];
const DOCUMENT = /\.(md|mdx|rst|adoc)$/i;
const DATA_FOLDER = /(^|\/)(fixtures?|testdata|data|golden|expected|snapshots|__(mocks|snapshots|fixtures)__)\//i;

/** Whether a path is a test, or a helper or fixture of one. Null finds them by convention. */
export function testFileMatcher(globs: readonly string[] | null): (path: string) => boolean {
  if (globs) return matcherFor(globs);
  return (path) => {
    if (DOCUMENT.test(path)) return TEST_FOLDER.test(path) && isTestData(path);
    return TEST_FOLDER.test(path) || isNamedAsTest(path) || /(^|\/)conftest\.py$/.test(path);
  };
}

export function isNamedAsTest(path: string): boolean {
  return TEST_NAMES.some((name) => name.test(path)) && !/[_-]spec\.(json|ya?ml)$/i.test(path);
}

export function isTestData(path: string): boolean {
  return DATA_FOLDER.test(path);
}
