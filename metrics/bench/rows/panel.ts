import { join } from "node:path";
import { CLI } from "../../scratch.ts";
import { commandAgent } from "../command-agent.ts";
import { type Bench, type Figure, ratioFigure, sample, type Timing } from "../figures.ts";
import { packedRepository, sourceFiles, sourcePath } from "../repositories.ts";
import { reportAt } from "../scripted-run.ts";
import { makeStopwatch } from "../stopwatch.ts";

const REVIEW_MS = 2000;

/** The wall time of a whole `run`, in which every reviewer waits and then reports the same ten minor findings. */
export async function panelRows({ folder, samples }: Bench): Promise<Figure[]> {
  const time = await makeStopwatch(folder);
  const { root } = await packedRepository(join(folder, "repository"), sourceFiles(100));
  const findings = Array.from({ length: 10 }, (_, at) => ({ ...reportAt(sourcePath(at), 5), severity: "minor" }));
  const review = `setTimeout(() => reply(${JSON.stringify({ findings })}), ${REVIEW_MS});`;
  const timeWith = (...names: string[]) => {
    const reviewers = names.flatMap((name) => ["--reviewer", commandAgent(folder, name, review)]);
    const run = ["run", "src", ...reviewers, "--fixer", "command:never-called"];
    return time({ kind: "program", command: [process.execPath, CLI, ...run], cwd: root });
  };
  const timings = await sample(samples, (): Timing => [timeWith("a", "b", "c"), timeWith("a")]);
  return [ratioFigure(`Three reviewers against one, each taking ${REVIEW_MS / 1000} s`, 1.2, timings)];
}
