import { createReadStream, readdirSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fromRoot, identify } from "./identity.ts";
import { RUNNERS } from "./table.ts";
import { type Environment, eventSchema, type Invocation, type JournalEvent, type Result } from "./types.ts";

type Start = Extract<JournalEvent, { event: "start" }>;

export interface Probed {
  invocation: Invocation;
  /** When it ran, in milliseconds since the epoch. */
  from: number;
  to: number;
}

const SET_BY_ANY_SHELL = /^(_|PWD|OLDPWD|SHLVL|MAKEFLAGS|MFLAGS|CODE_IMPROVER_.*)$/;

/** The runners that wrote to this folder, in the order of their starts. `env` is what the check was given. */
export async function readJournals(folder: string, root: string, env: Environment): Promise<Probed[]> {
  const found: Probed[] = [];
  for (const name of (await readdir(folder)).filter((each) => !each.includes("."))) {
    const probed = await readJournal(join(folder, name), root, env);
    if (probed) found.push(probed);
  }
  return found.sort((a, b) => a.from - b.from);
}

async function readJournal(file: string, root: string, env: Environment): Promise<Probed | null> {
  let start: Start | undefined;
  let end: { at: number; complete: boolean } | undefined;
  let isWhole = true;
  const results: Result[] = [];
  const support: string[] = [];
  const open = new Set<string>();
  for await (const line of createInterface({ input: createReadStream(file) })) {
    const event = parseEvent(line);
    if (!event) isWhole = false;
    else if (event.event === "start") start = event;
    else if (event.event === "result") results.push(event);
    else if (event.event === "support") support.push(...event.files);
    else if (event.event === "end") end = event;
    else if (event.event === "open") open.add(event.part);
    else open.delete(event.part);
  }
  if (!start) return null;
  const { runner, cwd, argv } = start;
  const located = results.map((result) => ({ ...result, file: result.file && resolve(cwd, result.file) }));
  const invocation = {
    runner,
    command: { root, cwd, argv, env: changesTo(env, start.env) },
    complete: isWhole && end?.complete === true && open.size === 0,
    tests: identify(runner, located, root),
    setupFiles: ownFiles(
      root,
      [...support, ...settingsOf(start)].map((path) => resolve(cwd, path)),
    ),
    scripts: ownFiles(root, [...start.ancestors.flatMap(scriptOf), start.env.npm_package_json ?? ""]),
  };
  return { invocation, from: start.at, to: end?.at ?? statSync(file).mtimeMs };
}

function parseEvent(line: string): JournalEvent | null {
  try {
    return eventSchema.parse(JSON.parse(line));
  } catch {
    return null;
  }
}

function changesTo(given: Environment, seen: Environment): Record<string, string | null> {
  const names = Object.keys({ ...given, ...seen }).filter((name) => !SET_BY_ANY_SHELL.test(name));
  return Object.fromEntries(
    names.filter((name) => given[name] !== seen[name]).map((name) => [name, seen[name] ?? null]),
  );
}

function settingsOf({ runner, cwd }: Start): string[] {
  const { settings } = RUNNERS[runner];
  return settings && statOf(cwd) ? readdirSync(cwd).filter((name) => settings.test(name)) : [];
}

/** The file that a process was running: its first argument that is one. */
function scriptOf({ cwd, argv: [program = "", ...args] }: Start["ancestors"][number]): string[] {
  const named = /^g?make$/.test(basename(program))
    ? [...args.filter((_, index) => /^(-f|--file)$/.test(args[index - 1] ?? "")), "GNUmakefile", "makefile", "Makefile"]
    : args;
  const script = named.map((path) => resolve(cwd, path)).find((path) => statOf(path)?.isFile());
  return script ? [script] : [];
}

function ownFiles(root: string, paths: readonly string[]): string[] {
  const files = paths
    .filter((path) => path !== "" && statOf(path)?.isFile())
    .flatMap((path) => fromRoot(root, path) ?? []);
  return [...new Set(files)].filter((file) => !/(^|\/)(node_modules|site-packages)\//.test(file)).sort();
}

function statOf(path: string) {
  try {
    return statSync(path);
  } catch {
    return null;
  }
}
