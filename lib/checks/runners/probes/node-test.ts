import { resolve } from "node:path";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { removeProbes } from "../environment.ts";
import type { Result } from "../types.ts";
import { begin, describeError, isWatched, Journal, quietly } from "./journal.ts";

interface TestEvent {
  name: string;
  nesting: number;
  file?: string;
  message?: string;
  skip?: unknown;
  todo?: unknown;
  details?: { type?: string; error?: { failureType?: string; cause?: unknown; code?: string } };
}
type Listener = (type: string, event: TestEvent) => void;

/** How `node --test` passes its journal to the process of each file. */
const SHARED_JOURNAL = "CODE_IMPROVER_JOURNAL";
const SETUP_FLAG = /^(-r|--require|--import|--(experimental-)?loader|--test-global-setup|--env-file)$/;

export function watchNodeTest(): void {
  const shared = process.env[SHARED_JOURNAL];
  const [, main, ...rest] = process.argv;
  if (shared && process.env.NODE_TEST_CONTEXT && main) {
    delete process.env[SHARED_JOURNAL];
    removeProbes(process.env);
    listen(watchFile(new Journal(shared), main));
    return;
  }
  const argv = [process.execPath, ...process.execArgv, "--", ...(main ? [main, ...rest] : [])];
  let listener: Listener | undefined;
  listen((type, event) => {
    if (!listener && isWatched()) listener = watchRun(argv, isWholeFile(event), main);
    listener?.(type, event);
  });
}

/** One more reporter would displace the default one, so this listens to the stream that feeds them all. */
function listen(listener: Listener): void {
  const inherited = Object.getPrototypeOf(Readable.prototype);
  Object.defineProperty(Readable.prototype, "emit", {
    configurable: true,
    writable: true,
    value: function emit(this: Readable, ...args: [unknown, TestEvent]) {
      const [type, event] = args;
      if (typeof type === "string" && type.startsWith("test:") && this.constructor.name === "TestsStream") {
        quietly(() => listener(type, event));
      }
      return inherited.emit.apply(this, args);
    },
  });
}

function watchRun(argv: string[], startsFiles: boolean, main: string | undefined): Listener {
  const inherited = { ...process.env };
  const journal = begin("node:test", argv);
  const words = process.execArgv.flatMap((word) => word.split("="));
  journal.support(words.filter((_, index) => SETUP_FLAG.test(words[index - 1] ?? "")));
  if (startsFiles) Object.assign(process.env, inherited, { [SHARED_JOURNAL]: journal.file });
  const listener = startsFiles
    ? watchFileProcesses(journal)
    : watchTests(journal, process.execArgv.includes("--test") ? undefined : main);
  return (type, event) => {
    listener(type, event);
    if (type === "test:plan" && event.nesting === 0) journal.end(true);
  };
}

/** Each file's process reports its own tests. Only this one sees why a file never got that far. */
function watchFileProcesses(journal: Journal): Listener {
  const printed = new Map<string, string>();
  const withTests = new Set<string>();
  return (type, event) => {
    const file = fileOf(event);
    if (file === null) return;
    if (type === "test:stderr") printed.set(file, `${printed.get(file) ?? ""}${event.message}\n`.slice(-4000));
    if (type === "test:enqueue" && isWholeFile(event)) journal.write({ event: "open", part: file });
    if (type !== "test:pass" && type !== "test:fail") return;
    if (!isWholeFile(event)) withTests.add(file);
    else if (type === "test:fail") {
      const text = printed.get(file) ?? "";
      const message = /^\w*Error\b.*/m.exec(text)?.[0] ?? (text || describeError(event.details?.error));
      // A file of bare assertions is one test.
      const isTest = !withTests.has(file) && message.startsWith("AssertionError");
      const status = isTest || withTests.has(file) ? "failed" : "did-not-load";
      journal.result({ file, path: [], status, message, outside: !isTest });
      if (!withTests.has(file) && /^\w*Error\b/.test(message)) journal.write({ event: "close", part: file });
    }
  };
}

function watchFile(journal: Journal, file: string): Listener {
  const listener = watchTests(journal, file);
  let hasTests = false;
  // An early `process.exit` skips this event, though Node reports the file as a test that passed.
  process.once("beforeExit", (code) => {
    if (hasTests) return;
    if (code === 0) journal.result({ file, path: [], status: "passed" });
    journal.write({ event: "close", part: file });
  });
  return (type, event) => {
    hasTests = true;
    listener(type, event);
    if (type === "test:plan" && event.nesting === 0) journal.write({ event: "close", part: file });
  };
}

function watchTests(journal: Journal, entry: string | undefined): Listener {
  const names: string[] = [];
  let thrown: string | undefined;
  process.on("uncaughtExceptionMonitor", (error) => {
    thrown = describeError(error);
  });
  return (type, event) => {
    const file = entry ?? fileOf(event);
    if (type === "test:start") names.splice(event.nesting, names.length, event.name);
    // An error that belongs to no test ends up here, and a test that failed in the same file would hide it.
    if (type === "test:diagnostic" && thrown !== undefined && /^(Error|Warning): /.test(event.message ?? "")) {
      journal.result({ file, path: ["uncaught error"], status: "failed", message: thrown, outside: true });
    }
    if (type !== "test:pass" && type !== "test:fail") return;
    const error = event.details?.error;
    const outside = event.details?.type === "suite";
    if (outside && (type === "test:pass" || error?.failureType === "subtestsFailed")) return;
    const path = [...names.slice(0, event.nesting), event.name];
    const message = error && describeError(error.cause ?? error);
    journal.result({ file, path, status: statusOf(type, event), message, outside });
  };
}

function statusOf(type: string, { skip, todo }: TestEvent): Result["status"] {
  if ([skip, todo].some((mark) => mark !== undefined && mark !== false)) return "skipped";
  return type === "test:pass" ? "passed" : "failed";
}

function fileOf({ file }: TestEvent): string | null {
  if (file === undefined) return null;
  return file.startsWith("file:") ? fileURLToPath(file) : resolve(file);
}

function isWholeFile(event: TestEvent): boolean {
  return event.nesting === 0 && event.name !== undefined && resolve(event.name) === fileOf(event);
}
