// Bundled and run as a process of its own for each timing, so that nothing is warm but the disk's cache.
import { execFileSync } from "node:child_process";
import { text } from "node:stream/consumers";
import type { Reply } from "../../lib/engine/state/task.ts";
import { step } from "../../lib/run/step.ts";
import type { LedgerAddress } from "../../lib/store/ledger-address.ts";
import type { Repository } from "../../lib/system/snapshots/types.ts";
import { openTree } from "../../lib/system/snapshots/working-tree.ts";

export type Job =
  | { kind: "step"; address: LedgerAddress; ticket: string; reply: Reply }
  | { kind: "first-snapshot"; repository: Repository; store: string }
  | { kind: "program"; command: [string, ...string[]]; cwd: string; input?: string; env?: Record<string, string> };

function perform(job: Job): unknown {
  switch (job.kind) {
    case "step":
      return step(job.address, job.ticket, job.reply);
    case "first-snapshot":
      return openTree(job.repository, { store: job.store, protect: [], exclude: [] }).snapshot();
    case "program": {
      const [program, ...args] = job.command;
      return execFileSync(program, args, { cwd: job.cwd, input: job.input, env: { ...process.env, ...job.env } });
    }
  }
}

const job: Job = JSON.parse(await text(process.stdin));
// Node's first child costs it more than the next, and that is no part of the program's time.
if (job.kind === "program") execFileSync("git", ["--version"]);
const started = performance.now();
await perform(job);
console.log(performance.now() - started);
