import * as z from "zod";

const runnerSchema = z.enum(["node:test", "vitest", "jest", "mocha", "pytest", "unittest", "go", "cargo"]);
const statusSchema = z.enum(["passed", "failed", "skipped", "did-not-load"]);
const environmentSchema = z.record(z.string(), z.string());

const resultEventSchema = z.object({
  event: z.literal("result"),
  file: z.string().nullable(),
  path: z.array(z.string()),
  status: statusSchema,
  message: z.string().optional(),
  /** Set for a failure around the tests: of a hook, a file or the whole run. */
  outside: z.boolean().optional(),
  /** Tells apart the runs of one file in several projects or targets. */
  variant: z.string().optional(),
});

/** A line of a journal, which a probe writes from inside one runner. Its paths are absolute. */
export const eventSchema = z.discriminatedUnion("event", [
  z.object({
    event: z.literal("start"),
    runner: runnerSchema,
    at: z.number(),
    cwd: z.string(),
    argv: z.array(z.string()).min(1),
    env: environmentSchema,
    ancestors: z.array(z.object({ cwd: z.string(), argv: z.array(z.string()) })),
  }),
  resultEventSchema,
  z.object({ event: z.literal("support"), files: z.array(z.string()) }),
  /** A part of the run that has a process of its own. One that is never closed was cut short. */
  z.object({ event: z.enum(["open", "close"]), part: z.string() }),
  z.object({ event: z.literal("end"), at: z.number(), complete: z.boolean() }),
]);

const testResultSchema = z.object({
  /** Equal from run to run, and between the tree and a copy. */
  id: z.string(),
  runner: z.enum([...runnerSchema.options, "tap", "junit"]),
  /** From the root, with forward slashes. For a Go package that failed as a whole, its folder. */
  file: z.string().nullable(),
  /** The names that lead to the test, outermost first. Empty for a whole file. */
  path: z.array(z.string()),
  status: statusSchema,
  message: z.string().nullable(),
  /** False for what failed around the tests: a hook, a file, a package. */
  isTest: z.boolean(),
});

/** One run of one runner, or one report. */
export const invocationSchema = z.object({
  runner: testResultSchema.shape.runner,
  /** How to start it again. Null for a report. */
  command: z
    .object({
      root: z.string(),
      cwd: z.string(),
      argv: z.array(z.string()).min(1),
      /** What the check's scripts set, or removed (null). It may hold secrets. */
      env: z.record(z.string(), z.string().nullable()),
    })
    .nullable(),
  /** It reached its own end and left no test out for a failure. */
  complete: z.boolean(),
  /** TAP with no plan and no version line, which never says that it is complete. */
  isFragment: z.boolean().optional(),
  tests: z.array(testResultSchema),
  /** The runner's settings and setup files, from the root. */
  setupFiles: z.array(z.string()),
  /** The scripts, makefiles and manifests that led to it, from the root. */
  scripts: z.array(z.string()),
});

export type Runner = z.infer<typeof runnerSchema>;
export type Status = z.infer<typeof statusSchema>;
export type JournalEvent = z.infer<typeof eventSchema>;
export type Result = Omit<z.infer<typeof resultEventSchema>, "event">;
export type TestResult = z.infer<typeof testResultSchema>;
export type Invocation = z.infer<typeof invocationSchema>;
export type Environment = Record<string, string | undefined>;

/** The tests of a file that are to run: all, or those at or below these paths. */
export interface Wanted {
  file: string;
  paths?: readonly (readonly string[])[];
}

/** What a probe is told to narrow its runner to. Its paths are absolute. With nothing wanted, the runner ends at once. */
export interface Selection {
  wanted: Wanted[];
  /** Files that are known to hold tests, none of them wanted. */
  unwanted: string[];
}

/** What a TAP stream or a JUnit document says. */
export interface Report {
  runner: "tap" | "junit";
  results: Result[];
  complete: boolean;
  /** Points with no plan and no version line, as when a failure's message quotes some. */
  isFragment?: boolean;
  /** When it appeared, in milliseconds since the epoch. */
  at: number;
}
