import { realpathSync } from "node:fs";
import Module, { type LoadFnOutput } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { fullNamePattern } from "../name-pattern.ts";
import type { Status } from "../types.ts";
import { begin, describeError, isWatched, type Journal, quietly, readSelection } from "./journal.ts";
import { exposeVitest, VITEST_HOOK } from "./vitest-loader.ts";

interface Task {
  name: string;
  mode: string;
  tasks?: Task[];
  result?: { state: string; errors?: unknown[] };
}

interface Project {
  config: { setupFiles?: string[]; globalSetup?: string[]; config?: string; testNamePattern?: RegExp; bail?: number };
}

interface Vitest extends Project {
  projects: Project[];
  state: { getFiles(): (Task & { filepath: string; projectName?: string })[]; getUnhandledErrors(): unknown[] };
  start(filters?: string[]): Promise<unknown>;
  report(name: string, ...args: unknown[]): Promise<void>;
}

type SyncLoad = (url: string, context: object, next: (url: string, context: object) => LoadFnOutput) => LoadFnOutput;

const STATUS: Record<string, Status> = { pass: "passed", fail: "failed", skip: "skipped", todo: "skipped" };

export function watchVitest(): void {
  if (!/[\\/]vitest[\\/](vitest\.mjs|dist[\\/]cli\.js)$/.test(realpathSync(process.argv[1] ?? "."))) return;
  Reflect.set(globalThis, Symbol.for(VITEST_HOOK), watchClass);
  const { registerHooks } = Module as { registerHooks?(hooks: { load: SyncLoad }): void };
  // Newer Nodes warn of `register`, and the first ones with `registerHooks` break other loaders.
  if (registerHooks && Number.parseInt(process.versions.node, 10) >= 25) {
    registerHooks({ load: (url, context, next) => exposeVitest(url, next(url, context)) });
  } else Module.register(pathToFileURL(join(dirname(__filename), "vitest-loader.mjs")));
}

function watchClass({ prototype }: { prototype: Vitest }): void {
  const { start, report } = prototype;
  const journals = new WeakMap<Vitest, Journal>();

  prototype.start = function (filters) {
    if (!isWatched()) return start.call(this, filters);
    journals.set(this, begin("vitest"));
    const wanted = readSelection()?.wanted;
    const pattern = wanted && fullNamePattern(wanted);
    if (pattern) for (const { config } of [this, ...this.projects]) config.testNamePattern = new RegExp(pattern);
    return start.call(this, wanted?.map(({ file }) => file) ?? filters);
  };

  prototype.report = function (name, ...args) {
    const journal = journals.get(this);
    if (journal && (name === "onFinished" || name === "onTestRunEnd")) {
      journals.delete(this);
      quietly(() => record(this, journal));
    }
    return report.call(this, name, ...args);
  };
}

function record(vitest: Vitest, journal: Journal): void {
  let complete = true;
  let failures = 0;
  for (const root of vitest.state.getFiles()) {
    const place = { file: root.filepath, variant: root.projectName || undefined };
    const visit = ({ tasks, result, mode }: Task, path: string[]) => {
      const error = result?.errors?.[0];
      const message = error === undefined ? undefined : describeError(error);
      const status = STATUS[result?.state ?? mode];
      if (!status) complete = false;
      if (status === "failed") failures += 1;
      if (status && !tasks) journal.result({ ...place, path, status, message });
      if (tasks && error) {
        const isUnloaded = path.length === 0 && tasks.length === 0;
        journal.result({ ...place, path, status: isUnloaded ? "did-not-load" : "failed", message, outside: true });
      }
      for (const task of tasks ?? []) visit(task, [...path, task.name]);
    };
    visit(root, []);
  }
  for (const error of vitest.state.getUnhandledErrors()) {
    const message = describeError(error);
    journal.result({ file: null, path: ["uncaught error"], status: "failed", message, outside: true });
  }
  for (const { config } of [vitest, ...vitest.projects]) {
    journal.support(config.setupFiles, config.globalSetup, config.config);
  }
  const { bail } = vitest.config;
  journal.end(complete && !(bail && failures >= bail));
}
