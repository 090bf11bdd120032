// Every Node process of an observed check loads this first.
import Module from "node:module";
import { delimiter, join } from "node:path";
import { isMainThread } from "node:worker_threads";
import { FOLDER } from "../environment.ts";
import { watchJest } from "./jest.ts";
import { isWatched, quietly } from "./journal.ts";
import { watchMocha } from "./mocha.ts";
import { watchNodeTest } from "./node-test.ts";
import { watchVitest } from "./vitest.ts";

/** A runner is recognised by a module of its own, and the probe gives what that module is to export. */
const BY_MODULE: [RegExp, (exports: never) => unknown][] = [
  [/[\\/]mocha[\\/]lib[\\/]mocha\.c?js$/, watchMocha],
  [/[\\/]jest-config[\\/]build[\\/]index\.js$/, watchJest],
];

function watchModules(): void {
  const prototype = Module.prototype as Module & { load(file: string): void };
  const { load } = prototype;
  prototype.load = function (file) {
    load.call(this, file);
    const watch = BY_MODULE.find(([pattern]) => pattern.test(file))?.[1];
    if (watch) this.exports = quietly(() => watch(this.exports as never)) ?? this.exports;
  };
}

/** The shim that started this process took itself off the PATH. */
function restoreShims(): void {
  const shims = join(process.env[FOLDER] ?? "", "bin");
  const path = process.env.PATH;
  if (process.platform !== "win32" && path && !path.includes(shims)) process.env.PATH = shims + delimiter + path;
}

if (isMainThread && isWatched()) {
  for (const step of [restoreShims, watchModules, watchVitest, watchNodeTest]) quietly(step);
}
