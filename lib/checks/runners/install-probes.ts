import { existsSync } from "node:fs";
import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { probeVariables } from "./environment.ts";
import { RUNNERS } from "./table.ts";
import type { Environment, Selection } from "./types.ts";

/** Fills the folder of one observation, and gives the variables that lead a check to it. */
export async function installProbes(folder: string, env: Environment, selection?: Selection): Promise<Environment> {
  const probes = findProbes();
  await mkdir(join(folder, "journals"));
  await mkdir(join(folder, "bin"));
  // A copy, since Python writes its bytecode beside the source.
  await cp(join(probes, "python"), join(folder, "python"), { recursive: true });
  if (selection) await writeFile(join(folder, "selection.json"), JSON.stringify(selection));
  const shim = await readFile(join(probes, "shim.sh"));
  const path = env.PATH?.split(delimiter) ?? [];
  for (const program of new Set(Object.values(RUNNERS).flatMap(({ programs }) => programs))) {
    // A script that asks whether a program is installed must get the true answer.
    const isInstalled = path.some((entry) => existsSync(join(entry, program)));
    if (isInstalled) await writeFile(join(folder, "bin", program), shim, { mode: 0o755 });
  }
  return probeVariables(env, folder, probes);
}

/** This code runs from dist/, from a chunk below it, or from its source. */
function findProbes(): string {
  let folder = fileURLToPath(import.meta.url);
  while (folder !== dirname(folder)) {
    folder = dirname(folder);
    const probes = join(folder, "dist", "probes");
    if (existsSync(probes)) return probes;
  }
  throw new Error("dist/probes is missing, so tests cannot be observed. Install code-improver again.");
}
