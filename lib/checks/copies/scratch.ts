import { mkdir, realpath, writeFile } from "node:fs/promises";
import { basename, delimiter, join } from "node:path";
import type { CheckResult } from "../../engine/state/check-facts.ts";
import type { Snapshot } from "../../engine/state/tree-facts.ts";
import { messageOf } from "../../errors.ts";
import { pathWithin } from "../../system/files.ts";
import { borrowHistory } from "../../system/git/repository.ts";
import { type CheckLocation, knownFailuresOf, runCheck, settingAside } from "../run-check.ts";
import type { CheckContext } from "../types.ts";
import { makeHolder, removeHolder } from "./copy-holder.ts";
import { findDependencies, linkDependencies } from "./dependencies.ts";
import { type EditableInstalls, findEditableInstalls } from "./editable-installs.ts";

/** One file of a copy: as a snapshot has it, which may be not at all, or with this text. */
export type Overlay = { path: string; from: Snapshot } | { path: string; text: string };

export interface Trial {
  base: Snapshot;
  overlays: readonly Overlay[];
  command: string;
}

type Prepare = (copy: string) => Promise<void>;

export interface Scratch {
  /** Runs the command in a new copy, once for equal trials. Known failures are set aside. */
  run(trial: Trial): Promise<CheckResult>;
  /** The same, without the memory of an earlier run. `prepare` may put more into the copy first. */
  runAgain(trial: Trial, prepare?: Prepare): Promise<CheckResult>;
  /** Folders that a copy would still load from the user's tree. */
  leadingBack(): Promise<string[]>;
}

interface Installed extends EditableInstalls {
  dependencies: string[];
}

/** The ending of a trial that never ran. */
export const NO_COPY = "no copy could be made";

export function openScratch(context: CheckContext): Scratch {
  const { root } = context.tree;
  const results = new Map<string, CheckResult>();
  let found: Promise<Installed> | undefined;
  const installed = () => {
    found ??= findDependencies(root).then(async (dependencies) => ({
      dependencies,
      ...(await findEditableInstalls(root, dependencies)),
    }));
    return found;
  };
  const runAgain = async (trial: Trial, prepare?: Prepare) => {
    const result = await runInCopy(context, trial, await installed(), prepare);
    if (!prepare) results.set(keyOf(trial), result);
    return result;
  };
  return {
    run: async (trial) => results.get(keyOf(trial)) ?? runAgain(trial),
    runAgain,
    leadingBack: async () => (await installed()).leadingBack,
  };
}

function keyOf({ base, overlays, command }: Trial): string {
  const files = overlays.map((file) => JSON.stringify([file.path, "from" in file ? file.from.tree : [file.text]]));
  return JSON.stringify([base.tree, files.sort(), command]);
}

/** A copy serves one run, so that no bytecode or cache made from one version of the code answers for another. */
async function runInCopy(
  context: CheckContext,
  trial: Trial,
  installed: Installed,
  prepare?: Prepare,
): Promise<CheckResult> {
  const { root } = context.tree;
  const { command } = trial;
  let holder: string | undefined;
  try {
    holder = await makeHolder(root);
    const copy = join(holder, basename(root));
    await makeCopy(context, trial, copy);
    await linkDependencies(root, copy, installed.dependencies);
    await prepare?.(copy);
    const result = await runCheck(context, redirect(command, root, copy), locationOf(root, copy, installed));
    const shown = { ...result, command, output: result.output.replaceAll(copy, root) };
    return settingAside(shown, knownFailuresOf(context, command));
  } catch (error) {
    context.signal?.throwIfAborted();
    const output = messageOf(error);
    return { command, passed: false, flaky: false, ending: NO_COPY, output, failing: null };
  } finally {
    if (holder) await removeHolder(holder);
  }
}

async function makeCopy({ tree }: CheckContext, { base, overlays }: Trial, copy: string): Promise<void> {
  await mkdir(copy);
  // Tests may ask git for the root, the history or a tag.
  await borrowHistory(tree.root, copy);
  await tree.copyTo(base, copy);
  const stored = overlays.filter((file) => "from" in file);
  for (const snapshot of new Map(stored.map(({ from }) => [from.id, from])).values()) {
    const paths = stored.filter(({ from }) => from.id === snapshot.id).map(({ path }) => path);
    await tree.copyTo(snapshot, copy, paths);
  }
  for (const file of overlays) if ("text" in file) await writeInside(copy, file.path, file.text);
}

async function writeInside(copy: string, path: string, text: string): Promise<void> {
  const file = await realpath(join(copy, path));
  if (pathWithin(copy, file) === null) throw new Error(`${path} is a link that leaves the copy`);
  await writeFile(file, text);
}

function locationOf(root: string, copy: string, { importRoots }: Installed): CheckLocation {
  const inherited = (name: string) => process.env[name] && redirect(process.env[name], root, copy);
  const pythonPath = [...importRoots.map((path) => join(copy, path)), inherited("PYTHONPATH")].filter(Boolean);
  const env = {
    PYTHONPATH: pythonPath.join(delimiter) || undefined,
    NODE_PATH: inherited("NODE_PATH"),
    // uv would install the copy into the user's virtualenv, and pnpm would install all over again.
    UV_NO_SYNC: "1",
    npm_config_verify_deps_before_run: "false",
  };
  return { root: copy, env };
}

/** A command that spells out the user's tree would otherwise run there. */
function redirect(text: string, root: string, copy: string): string {
  const literal = root.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return text.replace(new RegExp(`(?<![\\w./-])${literal}(?![\\w.-])`, "g"), () => copy);
}
