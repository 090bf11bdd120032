import { dirname, join } from "node:path";
import { fullNamePattern } from "../name-pattern.ts";
import type { Status } from "../types.ts";
import { begin, isWatched, readSelection } from "./journal.ts";

interface Project {
  displayName?: { name: string };
  setupFiles: string[];
  setupFilesAfterEnv: string[];
  snapshotSerializers: string[];
  globalSetup?: string;
  globalTeardown?: string;
  testEnvironment: string;
}

interface FileResult {
  testFilePath: string;
  testExecError?: { message?: string };
  failureMessage?: string | null;
  testResults: { ancestorTitles: string[]; title: string; status: string; failureMessages: string[] }[];
}

interface Totals {
  numTotalTestSuites: number;
  wasInterrupted: boolean;
}

interface Configs {
  globalConfig: { reporters?: unknown[] };
}

const STATUS: Record<string, Status> = { passed: "passed", failed: "failed" };

/** Adds a reporter once Jest has settled its own from the flags and the settings. */
export function watchJest(exports: { readConfigs(...args: unknown[]): Promise<Configs> }): unknown {
  const readConfigs = async (...args: unknown[]) => {
    const configs = await exports.readConfigs(...args);
    if (!isWatched()) return configs;
    Reflect.set(globalThis, Symbol.for("code-improver.jest"), Reporter);
    const ours = [join(dirname(__filename), "jest-reporter.cjs"), {}];
    const reporters = [...(configs.globalConfig.reporters ?? [["default", {}]]), ours];
    return { ...configs, globalConfig: Object.freeze({ ...configs.globalConfig, reporters, ...narrowing() }) };
  };
  return Object.defineProperty({ ...exports, readConfigs }, "__esModule", { value: true });
}

function narrowing(): object {
  const wanted = readSelection()?.wanted;
  if (!wanted) return {};
  const testNamePattern = fullNamePattern(wanted);
  return {
    runTestsByPath: true,
    nonFlagArgs: wanted.map(({ file }) => file),
    onlyChanged: false,
    findRelatedTests: false,
    shard: undefined,
    ...(testNamePattern && { testNamePattern }),
  };
}

class Reporter {
  readonly #journal = begin("jest");
  readonly #projects = new Set<Project>();
  #files = 0;

  onTestResult({ context: { config } }: { context: { config: Project } }, result: FileResult): void {
    const place = { file: result.testFilePath, variant: config.displayName?.name };
    this.#files += 1;
    this.#projects.add(config);
    for (const { ancestorTitles, title, status, failureMessages } of result.testResults) {
      const path = [...ancestorTitles, title];
      this.#journal.result({ ...place, path, status: STATUS[status] ?? "skipped", message: failureMessages[0] });
    }
    if (!result.testExecError) return;
    const message = result.testExecError.message || (result.failureMessage ?? "");
    const status = result.testResults.length === 0 ? "did-not-load" : "failed";
    this.#journal.result({ ...place, path: [], status, message, outside: true });
  }

  onRunComplete(_: unknown, totals: Totals): void {
    for (const each of this.#projects) {
      const { setupFiles, setupFilesAfterEnv, snapshotSerializers, globalSetup, globalTeardown } = each;
      const files = [setupFiles, setupFilesAfterEnv, snapshotSerializers, globalSetup, globalTeardown];
      this.#journal.support(files, each.testEnvironment);
    }
    this.#journal.end(this.#files === totals.numTotalTestSuites && !totals.wasInterrupted);
  }
}
