import { mkdir, realpath, writeFile } from "node:fs/promises";
import { basename, delimiter, join } from "node:path";
import type { Snapshot } from "../../engine/state/tree-facts.ts";
import { messageOf } from "../../errors.ts";
import { pathWithin } from "../../system/files.ts";
import { borrowHistory } from "../../system/git/repository.ts";
import { knownFailuresOf, settingAside } from "../known-failures.ts";
import { type Checked, type CheckLocation, runCheck, runTests, runWithoutTests, THE_TESTS } from "../run-check.ts";
import { summarize } from "../runners/observe.ts";
import type { Wanted } from "../runners/types.ts";
import type { CheckContext } from "../types.ts";
import { makeHolder, removeHolder } from "./copy-holder.ts";
import { findDependencies, linkDependencies } from "./dependencies.ts";
import { type EditableInstalls, findEditableInstalls } from "./editable-installs.ts";

/** One file of a copy: as a snapshot has it, which may be not at all, or with this text. */
export type Overlay = { path: string; from: Snapshot } | { path: string; text: string };

/** What a copy holds. */
export interface Version {
  base: Snapshot;
  overlays: readonly Overlay[];
}

export interface Trial extends Version {
  command: string;
  /** Runs only these tests, as the command ran them in the user's tree. */
  only?: readonly Wanted[];
}

/** A copy holds one version, so that no bytecode or cache made from one version of the code answers for another. */
export interface Copy {
  /** Known failures are set aside. */
  run(command: string): Promise<Checked>;
  runOnly(wanted: readonly Wanted[]): Promise<Checked>;
  /** Runs these checks in order for what they build. A known runner in them runs no test. */
  build(commands: readonly string[]): Promise<void>;
}

type Prepare = (copy: string) => Promise<void>;

export interface Scratch {
  /** Runs the command in a new copy, after the checks that come before it, once for equal trials. */
  run(trial: Trial): Promise<Checked>;
  /** The same, without the memory of an earlier run. `prepare` may put more into the copy first. */
  runAgain(trial: Trial, prepare?: Prepare): Promise<Checked>;
  inCopy<Result>(version: Version, use: (copy: Copy) => Promise<Result>): Promise<Result>;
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
  const results = new Map<string, Checked>();
  let found: Promise<Installed> | undefined;
  const installed = () => {
    found ??= findDependencies(root).then(async (dependencies) => ({
      dependencies,
      ...(await findEditableInstalls(root, dependencies)),
    }));
    return found;
  };
  const inCopy = async <Result>(version: Version, use: (copy: Copy) => Promise<Result>, prepare?: Prepare) => {
    let holder: string | undefined;
    const open = async () => {
      holder = await makeHolder(root);
      const folder = join(holder, basename(root));
      await makeCopy(context, version, folder);
      await linkDependencies(root, folder, (await installed()).dependencies);
      await prepare?.(folder);
      return copyAt(context, locationOf(root, folder, await installed()));
    };
    try {
      const copy = await open().catch(noCopy);
      context.signal?.throwIfAborted();
      return await use(copy);
    } finally {
      if (holder) await removeHolder(holder);
    }
  };
  const runAgain = async (trial: Trial, prepare?: Prepare) => {
    const result = await inCopy(trial, (copy) => runInOrder(context, copy, trial), prepare);
    if (!prepare) results.set(keyOf(trial), result);
    return result;
  };
  return {
    run: async (trial) => results.get(keyOf(trial)) ?? runAgain(trial),
    runAgain,
    inCopy,
    leadingBack: async () => (await installed()).leadingBack,
  };
}

async function runInOrder({ settings }: CheckContext, copy: Copy, { command, only }: Trial): Promise<Checked> {
  const { commands } = settings;
  const earlier = commands.includes(command) ? commands.slice(0, commands.indexOf(command)) : commands;
  await copy.build(only ? [...earlier, command] : earlier);
  return only ? copy.runOnly(only) : copy.run(command);
}

function keyOf({ base, overlays, command, only }: Trial): string {
  const files = overlays.map((file) => JSON.stringify([file.path, "from" in file ? file.from.tree : [file.text]]));
  return JSON.stringify([base.tree, files.sort(), command, only]);
}

function copyAt(context: CheckContext, location: CheckLocation): Copy {
  const { root } = context.tree;
  const lineOf = (command: string) => redirect(command, root, location.root);
  const shown = (result: Checked) => ({ ...result, output: result.output.replaceAll(location.root, root) });
  return {
    async run(command) {
      const result = await runCheck(context, command, location, lineOf(command));
      return settingAside(shown(result), knownFailuresOf(context, command));
    },
    runOnly: async (wanted) => shown(await runTests(context, wanted, location)),
    async build(commands) {
      for (const command of commands) await runWithoutTests(context, command, location, lineOf(command));
    },
  };
}

function noCopy(error: unknown): Copy {
  const failed = { passed: false, flaky: false, ending: NO_COPY, output: messageOf(error), failing: null };
  const run = async (command: string) => ({ ...failed, command, seen: summarize([]) });
  return { run, runOnly: () => run(THE_TESTS), build: async () => {} };
}

async function makeCopy({ tree }: CheckContext, { base, overlays }: Version, copy: string): Promise<void> {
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
    // Cargo goes by modification times, so in a shared folder one tree's build would answer for another's.
    CARGO_TARGET_DIR: process.env.CARGO_TARGET_DIR && join(copy, "target"),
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
