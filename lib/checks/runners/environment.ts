import { delimiter, join } from "node:path";
import type { Environment } from "./types.ts";

/** The folder of one observation. A probe does nothing without it. */
export const FOLDER = "CODE_IMPROVER_OBSERVER";
export const OBSERVER_PID = "CODE_IMPROVER_OBSERVER_PID";
export const PROBES = "CODE_IMPROVER_PROBES";
const PRELOAD = "CODE_IMPROVER_PRELOAD";
const NODE = "CODE_IMPROVER_NODE";

/** The variables that let the probes in, on top of `env`. */
export function probeVariables(env: Environment, folder: string, probes: string): Environment {
  const preload = `--require ${JSON.stringify(join(probes, "preload.cjs"))}`;
  const joined = (separator: string, ...parts: (string | undefined)[]) => parts.filter(Boolean).join(separator);
  return {
    [FOLDER]: folder,
    [OBSERVER_PID]: String(process.pid),
    [PROBES]: probes,
    [PRELOAD]: preload,
    [NODE]: process.execPath,
    NODE_OPTIONS: joined(" ", preload, env.NODE_OPTIONS),
    PYTHONPATH: joined(delimiter, join(folder, "python"), env.PYTHONPATH),
    ...(process.platform !== "win32" && { PATH: joined(delimiter, join(folder, "bin"), env.PATH) }),
  };
}

/** Leaves `env` as it would be with nobody watching. */
export function removeProbes(env: Environment): void {
  const folder = env[FOLDER];
  if (folder === undefined) return;
  const without = (name: string, entry: string) =>
    env[name]
      ?.split(delimiter)
      .filter((each) => each !== join(folder, entry))
      .join(delimiter);
  const cleaned = {
    PATH: without("PATH", "bin"),
    PYTHONPATH: without("PYTHONPATH", "python"),
    NODE_OPTIONS: env.NODE_OPTIONS?.replaceAll(env[PRELOAD] ?? "", "").trim(),
  };
  for (const [name, value] of Object.entries(cleaned)) {
    if (value) env[name] = value;
    else delete env[name];
  }
  for (const name of [FOLDER, OBSERVER_PID, PROBES, PRELOAD, NODE]) delete env[name];
}
