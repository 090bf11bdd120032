// Cargo starts each test binary through this. Its log file names every test, whatever is printed.
import { spawnSync } from "node:child_process";
import { appendFileSync, createReadStream, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Status, Wanted } from "../types.ts";
import type { Workspace } from "./cargo-workspace.ts";
import { endAs, handOver } from "./hand-over.ts";
import { Journal, quietly } from "./journal.ts";

export interface LibtestTask {
  journal: string;
  workspace: Workspace;
  wanted?: Wanted[];
}

const STATUS: Record<string, Status> = { ok: "passed", failed: "failed", ignored: "skipped" };

async function main([taskFile = "", binary = "", ...args]: string[]): Promise<void> {
  const task: LibtestTask | undefined = quietly(() => JSON.parse(readFileSync(taskFile, "utf8")));
  const sources = task ? sourcesOf(binary, task.workspace) : [];
  const target = task?.workspace.targets.find(({ root }) => root === sources[0]);
  if (!task || !target) return endAs(await handOver([binary, ...args]));

  const journal = new Journal(task.journal);
  const variant = target.kind === "lib" ? undefined : `${target.kind} ${target.name}`;
  quietly(() => appendFileSync(`${task.journal}.ran`, `${target.root}\n`));
  if (args.some((word) => word.startsWith("--logfile")) || !(await hasLogOption(binary))) {
    // With a harness of its own, the binary is one test.
    const ending = await handOver([binary, ...args]);
    journal.result({ file: target.root, path: [], status: ending.code === 0 ? "passed" : "failed", variant });
    return endAs(ending);
  }

  const fileOf = (name: string) => fileOfTest(name, sources);
  const chosen = task.wanted && chooseTests(binary, task.wanted, fileOf);
  if (chosen?.length === 0) return;
  journal.write({ event: "open", part: binary });
  const log = `${task.journal}.${process.pid}.log`;
  const messages = new Map<string, string>();
  let planned: number | undefined;
  let explained: string | undefined;
  const ending = await handOver([binary, "--logfile", log, ...args, ...(chosen ? ["--exact", ...chosen] : [])], {
    stdout(line) {
      const text = stripVTControlCharacters(line);
      const count = /^running (\d+) tests?$|"event": "started", "test_count": (\d+)/m.exec(text);
      if (count) planned ??= Number(count[1] ?? count[2]);
      if (/^(---- |failures:)/.test(text)) explained = /^---- (\S+)/.exec(text)?.[1];
      else if (explained && !/^(thread '.* panicked at .*:\n|note: run with)/.test(text)) {
        messages.set(explained, `${messages.get(explained) ?? ""}${text}`.slice(-2000));
      }
      return line;
    },
    stderr: (line) => (line.startsWith("warning: `--logfile` is deprecated") ? "" : line),
  });

  // A reason may stand between the verdict and the name, and may run over several lines.
  const entries = (quietly(() => readFileSync(log, "utf8")) ?? "")
    .split(/^(?=(?:ok|failed|ignored)[ :])/m)
    .filter(Boolean);
  for (const entry of entries) {
    const [, verdict = "", name = ""] = /^(\w+).* (\S+)\n$/s.exec(entry) ?? [];
    const status = STATUS[verdict];
    if (status)
      journal.result({ file: fileOf(name), path: name.split("::"), status, message: messages.get(name), variant });
  }
  if (entries.length === planned) journal.write({ event: "close", part: binary });
  endAs(ending);
}

/** The files that rustc says the binary was made from, the target's root first. */
function sourcesOf(binary: string, workspace: Workspace): string[] {
  const rule = quietly(() => readFileSync(`${binary}.d`, "utf8"))?.split("\n", 1)[0] ?? "";
  const paths = rule.slice(rule.indexOf(": ") + 2).split(/(?<!\\) /);
  return paths.map((path) => resolve(workspace.root, path.replaceAll("\\ ", " ")));
}

/** The deepest module on the test's path that has a file of its own. */
function fileOfTest(name: string, sources: readonly string[]): string {
  const [root = ""] = sources;
  for (let modules = name.split("::").slice(0, -1); modules.length > 0; modules = modules.slice(0, -1)) {
    const stem = join(dirname(root), ...modules).replaceAll("r#", "");
    const file = [`${stem}.rs`, join(stem, "mod.rs")].find((each) => sources.includes(each));
    if (file) return file;
  }
  return root;
}

function chooseTests(binary: string, wanted: readonly Wanted[], fileOf: (name: string) => string): string[] {
  const listed = String(spawnSync(binary, ["--list"], { maxBuffer: 2 ** 26 }).stdout);
  const isWanted = (name: string) =>
    wanted.some(
      ({ file, paths }) =>
        file === fileOf(name) && (paths?.some((path) => `${name}::`.startsWith(`${path.join("::")}::`)) ?? true),
    );
  return [...listed.matchAll(/^(\S+): test$/gm)].map(([, name = ""]) => name).filter(isWanted);
}

/** Asking the binary would run it, if it has another harness. So this looks for libtest's own help text. */
async function hasLogOption(binary: string): Promise<boolean> {
  const missing = new Set(["Write logs to the specified file", "RUST_TEST_NOCAPTURE"]);
  let tail = "";
  for await (const chunk of createReadStream(binary, { encoding: "latin1", highWaterMark: 2 ** 20 })) {
    const text = tail + chunk;
    for (const mark of missing) if (text.includes(mark)) missing.delete(mark);
    if (missing.size === 0) return true;
    tail = text.slice(-64);
  }
  return false;
}

void main(process.argv.slice(2));
