import ignore from "ignore";
import type { ChangedFile } from "./changed-files.ts";

const named = (...names: string[]) => new RegExp(`(^|/)(${names.join("|")})$`, "i");

const RUNNER_SETTINGS = named(
  "(GNU)?makefile|[^/]+\\.mk|\\.?justfile|Taskfile\\.ya?ml|Rakefile|turbo\\.json|nx\\.json|pnpm-workspace\\.yaml",
  "\\.npmrc|\\.yarnrc(\\.yml)?|bunfig\\.toml|deno\\.jsonc?|[jt]sconfig[\\w.-]*\\.json",
  "(jest|vitest|vite|ava|playwright|cypress|karma|wdio)[\\w.-]*\\.(config|conf|setup|workspace)[\\w.-]*|setupTests\\.\\w+",
  "\\.(mocharc|taprc|c8rc|nycrc|coveragerc|rspec)(\\.\\w+)?|jasmine\\.json|phpunit\\.xml(\\.dist)?",
  "\\.?pytest\\.(ini|toml)|(conftest|noxfile|sitecustomize|usercustomize)\\.py|\\.cargo/config(\\.toml)?|nextest\\.toml",
);
const LINTER_SETTINGS = named(
  "\\.(eslint|oxlint|prettier|stylelint|jshint|markdownlint|semgrep|trivy|gitleaks|shellcheck)(rc|ignore)?(\\.\\w+)?",
  "(eslint|oxlint|prettier|stylelint|xo)\\.config\\.\\w+|eslint-suppressions\\.json|\\.?biome\\.jsonc?|tslint\\.json",
  "\\.?(ruff|clippy|rustfmt)\\.toml|\\.flake8|\\.?pylintrc|\\.?mypy\\.ini|pyrightconfig\\.json|\\.bandit|\\.isort\\.cfg",
  "\\.(golangci|rubocop|rubocop_todo|swiftlint|yamllint|hadolint|pre-commit-config)(\\.\\w+)?|staticcheck\\.conf",
  "\\.clang-tidy|phpstan[\\w.-]*\\.neon(\\.dist)?|\\.?phpcs\\.xml(\\.dist)?|checkstyle[\\w-]*\\.xml|detekt\\.yml",
  "\\.[\\w-]*lint(rc|ignore)(\\.\\w+)?",
);
const BUILD_SCRIPT = named("pom\\.xml|(build|settings)\\.gradle(\\.kts)?|CMakeLists\\.txt");
const ABOUT_TESTS = /skip|exclude|ignoreFailures|FailureIgnore|enabled|onlyIf|add_test|enable_testing|useJUnit/i;

export function configuresRunner({ path, hunks }: ChangedFile): boolean {
  if (!BUILD_SCRIPT.test(path)) return RUNNER_SETTINGS.test(path);
  // These list dependencies and sources too, without which the fixed code may not build.
  return hunks.some(({ added, removed }) => [...added, ...removed].some((line) => ABOUT_TESTS.test(line)));
}

export function isSettingsFile(path: string): boolean {
  return RUNNER_SETTINGS.test(path) || LINTER_SETTINGS.test(path);
}

export function configuresLinter({ path }: ChangedFile): boolean {
  return LINTER_SETTINGS.test(path);
}

export function isGitIgnore({ path }: ChangedFile): boolean {
  return /(^|\/)\.(git)?ignore$/.test(path);
}

/** Many linters skip what git ignores, so a new rule that covers existing files hides them. */
export function hidesFiles({ path, oldText = "", newText = "" }: ChangedFile, files: readonly string[]): boolean {
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  const [before, now] = [ignore().add(oldText), ignore().add(newText)];
  return files
    .filter((file) => file.startsWith(folder))
    .map((file) => file.slice(folder.length))
    .some((file) => ignore.isPathValid(file) && now.ignores(file) && !before.ignores(file));
}
