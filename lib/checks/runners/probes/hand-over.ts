import { spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { forEachLine } from "../lines.ts";

/** Takes a line with its ending, and gives what is to be printed for it. */
type Filter = (line: string) => string;

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
}

/** Runs the real program in this one's place. A stream without a filter is the program's own. */
export function handOver(argv: readonly string[], filters: { stdout?: Filter; stderr?: Filter } = {}): Promise<Ending> {
  const [program = "", ...args] = argv;
  const child = spawn(program, args, {
    stdio: ["inherit", filters.stdout ? "pipe" : "inherit", filters.stderr ? "pipe" : "inherit"],
  });
  const relay = (from: Readable | null, to: NodeJS.WriteStream, filter?: Filter) => {
    if (!from || !filter) return;
    const lines = forEachLine((line) => to.write(filter(line)) || from.pause());
    to.on("drain", () => from.resume()).on("error", () => from.destroy());
    from.on("data", lines.write).on("end", lines.end);
    // A daemon that a test left behind may hold the pipe open for ever.
    child.once("exit", () => {
      const idle = setTimeout(() => (from.isPaused() ? idle.refresh() : from.destroy()), 2000).unref();
      from.on("data", () => idle.refresh());
    });
  };
  if (filters.stdout) relay(child.stdout, process.stdout, filters.stdout);
  if (filters.stderr) relay(child.stderr, process.stderr, filters.stderr);
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => child.kill(signal));
  return new Promise((resolve) => {
    child.on("error", (error) => {
      process.stderr.write(`${error.message}\n`);
      resolve({ code: 127, signal: null });
    });
    child.on("close", (code, signal) => resolve({ code, signal }));
  });
}

export function endAs({ code, signal }: Ending): void {
  process.exitCode = code ?? 1;
  if (signal) process.once("exit", () => process.removeAllListeners(signal).kill(process.pid, signal));
}
