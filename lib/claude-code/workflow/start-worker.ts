import { type ChildProcess, spawn } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { childEnvironment } from "../../system/process/environment.ts";

/** A process that outlives the hook, and that the hook does not wait for. lib/bin/worker.ts names its jobs. */
export function startWorker(job: "work" | "end-session", folder: string, id: string): ChildProcess {
  const script = join(dirname(realpathSync(process.argv[1] ?? ".")), "worker.js");
  // The hook may be in a worktree that the run is about to remove.
  const cwd = existsSync(folder) ? folder : undefined;
  const options = { cwd, env: childEnvironment(), detached: true, stdio: "ignore", windowsHide: true } as const;
  const worker = spawn(process.execPath, [script, job, folder, id], options).on("error", () => {});
  worker.unref();
  return worker;
}
