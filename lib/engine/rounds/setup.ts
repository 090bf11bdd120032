import { listSome } from "../../text.ts";
import type { Ledger } from "../state/ledger.ts";
import { latestRound } from "../state/queries.ts";
import { note } from "../state/record.ts";
import type { Run } from "../state/run.ts";
import { matcherFor } from "../state/scope.ts";
import type { Work } from "../state/task.ts";
import type { FileChange } from "../state/tree-facts.ts";
import { WORK_KINDS } from "../state/work-kinds.ts";

const isLockFile = matcherFor([
  "**/{*.lock,*.lockb,*.lockfile,*[-.]lock.{json,yaml,yml,toml,hcl},*-shrinkwrap.json,go.sum,go.work.sum,Package.resolved}",
]);
const isManifest = matcherFor([
  "**/{.gitmodules,package.json,pnpm-workspace.yaml,.npmrc,.yarnrc*,deno.json*,bower.json,composer.json}",
  "**/{pyproject.toml,setup.py,setup.cfg,Pipfile,environment.y*ml,pixi.toml}",
  "**/{*requirements*,requirements/*,constraints*}.{txt,in}",
  "**/{Cargo.toml,go.mod,go.work,Gemfile,*.gemspec,mix.exs,pubspec.yaml,Package.swift,Podfile}",
  "**/{pom.xml,*.gradle,*.gradle.kts,*.versions.toml,build.sbt,deps.edn,*.cabal,stack.yaml}",
  "**/{*.csproj,*.fsproj,Directory.*.props,packages.config,vcpkg.json,conanfile.*,CMakeLists.txt}",
]);

/** Whether `lock` is a lock file, and one of the paths is a manifest in or under its folder. */
export function locksOneOf(lock: string, paths: readonly string[]): boolean {
  const folder = lock.slice(0, lock.lastIndexOf("/") + 1);
  return isLockFile(lock) && paths.some((path) => path.startsWith(folder) && isManifest(path));
}

export function isSetupDue({ settings, done }: Run): boolean {
  return Boolean(settings.branch?.setup) && !done.includes("setup");
}

/** The setup is due again once what it installs from has changed: a manifest, a lock file, or a file that it names. */
export function followSetup(ledger: Ledger, work: Work, files: readonly FileChange[]): void {
  const { run, series } = ledger;
  const setup = run.settings.branch?.setup;
  if (!setup) return;
  const words = new Set(setup.split(/[\s"'=;&|<>()]+/).map((word) => word.replace(/^\.\//, "")));
  const inputs = files
    .map(({ path }) => path)
    .filter((path) => isManifest(path) || isLockFile(path) || words.has(path));
  if (inputs.length === 0) return;

  if (WORK_KINDS[work.kind].changes === "scope" || work.kind === "rollback") {
    run.done = run.done.filter((step) => step !== "setup");
    note(ledger, `A change to ${listSome(inputs)} calls for the setup to run again.`);
  } else if (work.kind === "setup" && followsFix(ledger)) {
    const edited = series.edits.flatMap(({ paths }) => paths);
    const isProtected = (path: string) => files.some((file) => file.path === path && file.protected);
    const uncommitted = inputs.filter(
      (path) => !edited.includes(path) && (isProtected(path) || !locksOneOf(path, edited)),
    );
    if (uncommitted.length > 0)
      note(
        ledger,
        `The setup rewrote ${listSome(uncommitted)} after a fix, and what it writes is not committed. Run \`${setup}\` when you merge.`,
      );
  }
}

/** A setup that worked before a fix and fails after it is that fix's fault. False if there is no fix to take back. */
export function blameFixForSetup(ledger: Ledger, problem: string): boolean {
  if (!followsFix(ledger)) return false;
  ledger.run.setback = `The change was rolled back because the setup failed after it. A lock file must match its manifest.\n${problem}`;
  note(ledger, `Fix round ${ledger.run.fix_rounds} broke the setup and was rolled back.`);
  return true;
}

function followsFix(ledger: Ledger): boolean {
  const { fix_rounds, finalizing, ending } = ledger.run;
  return fix_rounds > 0 && !finalizing && !ending && latestRound(ledger)?.fix?.rolled_back === false;
}
