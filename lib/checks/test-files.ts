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
const PROGRAM =
  /\.([cm]?[jt]sx?|vue|svelte|py|rb|go|rs|java|kt|scala|cs|php|(ba)?sh|bats|lua|swift|c|cc|cpp|h|hpp|exs?)$/i;
const SUPPORT_WORD =
  /(^|[/._-])(testing|tests?[-_]?(util|help|support|kit|lib|tool|setup)\w*|fixtures?|golden|snap|expected|approved)([/._-]|$)/i;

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

export function isProgram(path: string): boolean {
  return PROGRAM.test(path);
}

export function isDocument(path: string): boolean {
  return DOCUMENT.test(path);
}

/** A hint only: what tests use and the product does not is support, and such a name settles a doubt about it. */
export function soundsLikeSupport(path: string): boolean {
  return SUPPORT_WORD.test(path);
}

export function isRust(path: string): boolean {
  return path.endsWith(".rs");
}
