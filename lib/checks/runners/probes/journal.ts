import fs, { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { FOLDER, OBSERVER_PID, removeProbes } from "../environment.ts";
import type { JournalEvent, Result, Runner, Selection } from "../types.ts";

if (process.env.CODE_IMPROVER_NODE_OPTIONS) {
  process.env.NODE_OPTIONS = process.env.CODE_IMPROVER_NODE_OPTIONS;
  delete process.env.CODE_IMPROVER_NODE_OPTIONS;
}

// Taken before the runner changes them, or a test replaces them with mocks.
const atStart = {
  cwd: process.cwd(),
  env: { ...process.env },
  argv: [process.execPath, ...process.execArgv, ...process.argv.slice(1)],
};
const { now } = Date;
const { stringify } = JSON;
const { openSync, writeSync } = fs;
const LONGEST_MESSAGE = 2000;

/** Where one run of a runner is written down. It never throws: watching must not change the outcome. */
export class Journal {
  readonly file: string;
  readonly #descriptor: number | undefined;
  /** What could not be written while a test had the file system mocked. */
  #unwritten = "";

  constructor(file: string) {
    this.file = file;
    this.#descriptor = quietly(() => openSync(file, "a"));
  }

  write(event: JournalEvent): void {
    quietly(() => {
      this.#unwritten += `${stringify(event)}\n`;
      if (this.#descriptor !== undefined) writeSync(this.#descriptor, this.#unwritten);
      this.#unwritten = "";
    });
  }

  result(result: Result): void {
    this.write({ event: "result", ...result, message: result.message?.slice(0, LONGEST_MESSAGE) });
  }

  support(...files: unknown[]): void {
    this.write({ event: "support", files: files.flat(2).filter((file) => typeof file === "string") });
  }

  end(complete: boolean): void {
    this.write({ event: "end", at: now(), complete });
  }
}

/** Starts a journal, and hides the probes from whatever the runner's tests start. */
export function begin(runner: Runner, argv = atStart.argv): Journal {
  if (readSelection()?.wanted.length === 0) process.exit(0);
  const journal = new Journal(join(atStart.env[FOLDER] ?? "", "journals", `${process.pid}-${process.hrtime.bigint()}`));
  const env: Record<string, string> = JSON.parse(JSON.stringify(atStart.env));
  removeProbes(env);
  removeProbes(process.env);
  journal.write({ event: "start", runner, at: now(), cwd: atStart.cwd, argv, env, ancestors: ancestors() });
  return journal;
}

/** False inside a runner that has begun. */
export function isWatched(): boolean {
  return process.env[FOLDER] !== undefined;
}

export function readSelection(): Selection | undefined {
  return quietly(() => JSON.parse(readFileSync(join(atStart.env[FOLDER] ?? "", "selection.json"), "utf8")));
}

export function quietly<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function describeError(error: unknown): string {
  return quietly(() => String((error as Error | undefined)?.message ?? error)) ?? "";
}

/** The processes between the observer and this one, where the system has a /proc. */
function ancestors(): { cwd: string; argv: string[] }[] {
  const found: { cwd: string; argv: string[] }[] = [];
  quietly(() => {
    for (let pid = process.ppid; pid > 1 && String(pid) !== atStart.env[OBSERVER_PID]; ) {
      const argv = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
      found.push({ cwd: readlinkSync(`/proc/${pid}/cwd`), argv });
      pid = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
    }
  });
  return found;
}
