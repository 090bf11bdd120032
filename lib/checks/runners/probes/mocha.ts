import type { EventEmitter } from "node:events";
import { resolve } from "node:path";
import { fullNamePattern } from "../name-pattern.ts";
import type { Status } from "../types.ts";
import { begin, describeError, isWatched, type Journal, quietly, readSelection } from "./journal.ts";

interface Runnable {
  type: string;
  file?: string;
  parent?: { file?: string; bail?(): boolean };
  titlePath(): string[];
}

interface Mocha {
  files: string[];
  suite: EventEmitter;
  options: { bail?: boolean; grep?: RegExp; invert?: boolean; require?: string[]; file?: string[]; config?: string };
  loadFilesAsync(...args: unknown[]): Promise<void>;
  run(...args: unknown[]): EventEmitter;
}

export function watchMocha({ prototype }: { prototype: Mocha }): void {
  const { loadFilesAsync, run } = prototype;
  const journals = new WeakMap<Mocha, Journal>();
  const journalOf = (mocha: Mocha) => {
    if (isWatched()) quietly(() => journals.set(mocha, beginRun(mocha)));
    return journals.get(mocha);
  };

  prototype.loadFilesAsync = async function (...args) {
    const journal = journalOf(this);
    let file: string | null = null;
    this.suite.on("pre-require", (_, loading: string) => {
      file = resolve(loading);
    });
    try {
      return await loadFilesAsync.apply(this, args);
    } catch (error) {
      journal?.result({ file, path: [], status: "did-not-load", message: describeError(error) });
      journal?.end(false);
      throw error;
    }
  };

  prototype.run = function (...args) {
    const journal = journalOf(this);
    const runner = run.apply(this, args);
    if (journal) watchRunner(runner, journal, this);
    return runner;
  };
}

function beginRun(mocha: Mocha): Journal {
  const journal = begin("mocha");
  const { options } = mocha;
  journal.support(options.require, options.file, options.config);
  const selection = readSelection();
  if (!selection) return journal;
  // A file without tests stays, since it may hold hooks for all the others.
  const kept = mocha.files.map((file) => resolve(file)).filter((file) => !selection.unwanted.includes(file));
  mocha.files = [...new Set([...kept, ...selection.wanted.map(({ file }) => file)])];
  const pattern = fullNamePattern(selection.wanted);
  if (pattern) Object.assign(options, { grep: new RegExp(pattern), invert: false });
  return journal;
}

function watchRunner(runner: EventEmitter, journal: Journal, { options }: Mocha): void {
  let complete = true;
  const record = (status: Status) => (test: Runnable, error?: unknown) =>
    quietly(() => {
      const file = test.file ?? test.parent?.file ?? null;
      const outside = status === "failed" && test.type !== "test";
      // Mocha drops the rest of a suite whose hook failed.
      if (status === "failed" && (outside || options.bail || test.parent?.bail?.())) complete = false;
      journal.result({ file, path: test.titlePath(), status, outside, message: error ? describeError(error) : "" });
    });
  runner.on("pass", record("passed"));
  runner.on("pending", record("skipped"));
  runner.on("fail", record("failed"));
  runner.prependListener("end", () => journal.end(complete));
}
