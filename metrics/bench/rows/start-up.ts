import { join } from "node:path";
import { CLI, PROJECT_ROOT } from "../../scratch.ts";
import { type Bench, type Figure, ratioFigure, sample, type Timing } from "../figures.ts";
import { packedRepository, sourceFiles, sourcePath } from "../repositories.ts";
import { reportAt, ScriptedRun } from "../scripted-run.ts";
import { makeStopwatch } from "../stopwatch.ts";
import type { Job } from "../timed.ts";

/** These take milliseconds, so they get more samples. */
const MORE = 3;

export async function startUpRows({ folder, samples }: Bench): Promise<Figure[]> {
  const time = await makeStopwatch(folder);
  const repository = await packedRepository(join(folder, "repository"), sourceFiles(100));
  const cwd = repository.root;
  const besideNode = (job: Job) =>
    sample(
      MORE * samples,
      (): Timing => [time(job), time({ kind: "program", command: [process.execPath, "-e", "0"], cwd })],
    );

  const hook = await besideNode({
    kind: "program",
    // The host hands a hook's line to a shell of its own.
    command: ["sh", "-c", 'sh "$CLAUDE_PLUGIN_ROOT/hooks/stop.sh"'],
    cwd,
    env: { CLAUDE_PLUGIN_ROOT: PROJECT_ROOT, CLAUDE_PROJECT_DIR: cwd, CLAUDE_CODE_SESSION_ID: "session" },
  });
  const run = await ScriptedRun.start(repository, time);
  run.review(Array.from({ length: 10 }, (_, at) => reportAt(sourcePath(at), 5)));
  const status = await besideNode({ kind: "program", command: [process.execPath, CLI, "status"], cwd });
  return [
    ratioFigure("The Stop hook with no run, against `node -e 0`", 0.5, hook),
    ratioFigure("`status` of a run under way, against `node -e 0`", 8, status),
  ];
}
