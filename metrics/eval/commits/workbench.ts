import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { parse } from "yaml";
import * as z from "zod";
import { InputError } from "../../../lib/errors.ts";
import { runProcess } from "../../../lib/system/process/run-process.ts";
import { CLI, plainGit } from "../../scratch.ts";
import { copyPackages, resetTo } from "./copy.ts";

/** A repository, which is only read, and the scratch copy in which its commits are tried one after another. */
export interface Workbench {
  repository: string;
  /** The commit at which the log starts. */
  from: string;
  /** Holds the copy, and what must lie outside it. */
  folder: string;
  copy: string;
  checks: string[];
  setup: string | undefined;
  timeoutSeconds: number;
}

export interface WorkbenchOptions {
  from: string;
  check: string[];
  setup?: string;
  checkTimeout: number;
}

export interface Ran {
  passed: boolean;
  output: string;
}

export class SetupFailed extends Error {}

export async function openWorkbench(path: string, folder: string, options: WorkbenchOptions): Promise<Workbench> {
  const ask = ["-C", resolve(path), "rev-parse", "--show-toplevel", "--verify", `${options.from}^{commit}`];
  const answer = await plainGit(folder, ask).catch(() => "");
  const [repository, from] = answer.split("\n");
  if (!repository || !from) {
    throw new InputError(
      `${path} is not a git repository with a commit ${options.from}.`,
      "Give the path of a clone that has its history.",
    );
  }
  const copy = join(folder, "copy");
  await copyPackages(repository, copy);
  const checks = options.check.length > 0 ? options.check : await proposedChecks(repository, from, copy);
  return { repository, from, folder, copy, checks, setup: options.setup, timeoutSeconds: options.checkTimeout };
}

/** The checks of the project's config, or of the one that `init` would write. */
async function proposedChecks(repository: string, commit: string, copy: string): Promise<string[]> {
  await resetTo(repository, commit, copy);
  const config = join(copy, ".code-improver.yaml");
  if (!existsSync(config)) await execa(process.execPath, [CLI, "init"], { cwd: copy });
  const schema = z.object({ check: z.union([z.string(), z.array(z.string()).min(1)]) });
  const { data } = schema.safeParse(parse(readFileSync(config, "utf8")));
  if (!data) throw new InputError(`No test command was found in ${repository}.`, "Name it with --check.");
  return [data.check].flat();
}

export function checkOut(bench: Workbench, commit: string): Promise<void> {
  return resetTo(bench.repository, commit, bench.copy, async () => {
    if (bench.setup === undefined) return;
    const { passed, output } = await runInCopy(bench, bench.setup);
    if (!passed) throw new SetupFailed(output);
  });
}

export async function runChecks(bench: Workbench): Promise<Ran> {
  const failures: string[] = [];
  for (const check of bench.checks) {
    const { passed, output } = await runInCopy(bench, check);
    if (!passed) failures.push(output);
  }
  return { passed: failures.length === 0, output: failures.join("\n") };
}

async function runInCopy({ copy, timeoutSeconds }: Workbench, shell: string): Promise<Ran> {
  const { ending, exitCode, stdout, stderr } = await runProcess({
    command: { shell },
    cwd: copy,
    env: { NO_COLOR: "1", PYTHONDONTWRITEBYTECODE: "1" },
    timeoutMs: timeoutSeconds * 1000,
    maxOutputBytes: 20_000_000,
  });
  const how = ending === "exited" ? `exit code ${exitCode}` : ending;
  return { passed: exitCode === 0, output: `${stdout}\n${stderr}\n(${how})` };
}
