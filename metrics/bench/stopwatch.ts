import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { build } from "esbuild";
import { PROJECT_ROOT } from "../scratch.ts";
import type { Job } from "./timed.ts";

/** Gives the milliseconds that a job takes in a fresh process, once that process has loaded its code. */
export type Stopwatch = (job: Job) => number;

export async function makeStopwatch(folder: string): Promise<Stopwatch> {
  const outfile = join(folder, "timed.mjs");
  await build({
    entryPoints: [join(PROJECT_ROOT, "metrics", "bench", "timed.ts")],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    mainFields: ["module", "main"],
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;',
    },
  });
  return (job) => Number(execFileSync(process.execPath, [outfile], { input: JSON.stringify(job), stdio: "pipe" }));
}
