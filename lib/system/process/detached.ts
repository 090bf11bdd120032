import { spawn } from "node:child_process";
import { closeSync, existsSync, openSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { childEnvironment } from "./environment.ts";

/** Starts one of our bundles as a process that outlives this one. Gives its pid, unless it could not be started. */
export function startDetached(bundle: "worker.js" | "cli.js", words: string[], folder: string, logFile?: string) {
  const script = join(dirname(realpathSync(process.argv[1] ?? ".")), bundle);
  const log = logFile ? openSync(logFile, "w") : "ignore";
  const child = spawn(process.execPath, [script, ...words], {
    // A hook may be in a worktree that the run is about to remove.
    cwd: existsSync(folder) ? folder : undefined,
    env: childEnvironment(),
    detached: true,
    stdio: ["ignore", log, log],
    windowsHide: true,
  });
  if (log !== "ignore") closeSync(log);
  child.on("error", () => {}).unref();
  return child.pid;
}
