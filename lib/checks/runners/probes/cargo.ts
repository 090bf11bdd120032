// Stands in for `cargo test`: has cargo start each test binary through libtest.cjs, and reads the doctests' lines.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import {
  hasOwnRunner,
  readWorkspace,
  type Target,
  targetFlags,
  type Workspace,
  withoutTargets,
} from "./cargo-workspace.ts";
import { type Ending, endAs, handOver } from "./hand-over.ts";
import { begin, type Journal, quietly, readSelection } from "./journal.ts";
import type { LibtestTask } from "./libtest.ts";

const DOCTEST = /^test (.+?) - (?:(.*) )?\(line \d+\)(?: - [\w ]+)? \.\.\. (ok|FAILED|ignored)/;
const DOCTEST_STATUS = { ok: "passed", FAILED: "failed", ignored: "skipped" } as const;
const DOCTEST_MARK = { ok: ".", FAILED: "F", ignored: "i" };

async function main(args: string[]): Promise<void> {
  const at = args.findIndex(
    (word, index) => !/^[-+]/.test(word) && !/^(--(config|color)|-[CZ])$/.test(args[index - 1] ?? ""),
  );
  const runsTests = /^t(est)?$/.test(args[at] ?? "") && !args.some((word) => /^(--(no-run|list|help)|-h)$/.test(word));
  const workspace = runsTests && !hasOwnRunner(args) ? readWorkspace(args) : undefined;
  if (!workspace) return endAs(await handOver(["cargo", ...args]));

  const journal = begin("cargo", ["cargo", ...args]);
  const wanted = readSelection()?.wanted;
  const taskFile = `${journal.file}.task`;
  const task: LibtestTask = { journal: journal.file, workspace, wanted };
  quietly(() => writeFileSync(taskFile, JSON.stringify(task)));
  const runner = JSON.stringify([
    "/bin/sh",
    join(__dirname, "plain-node.sh"),
    process.execPath,
    join(__dirname, "libtest.cjs"),
    taskFile,
  ]);
  const start = ["cargo", ...args.slice(0, at + 1), "--config", `target.'cfg(all())'.runner=${runner}`];

  let runs = [args.slice(at + 1)];
  if (wanted) {
    const { options, libtestOptions } = withoutTargets(args.slice(at + 1));
    const docs = wanted.flatMap(({ file, paths }) => (paths?.some(([name]) => name === "doc") ? file : []));
    const files = wanted.flatMap(({ file, paths }) => (paths?.every(([name]) => name === "doc") ? [] : file));
    runs = [];
    if (files.length > 0) runs.push([...options, ...targetFlags(workspace, files), "--", ...libtestOptions]);
    if (docs.length > 0)
      runs.push([...options, "--doc", "--", ...docs.map((file) => file.slice(workspace.root.length + 1))]);
  }
  let worst: Ending = { code: 0, signal: null };
  let complete = true;
  for (const words of runs) {
    const run = await runCargo(start, words, workspace, journal);
    if (run.ending.code !== 0) worst = run.ending;
    complete &&= run.complete;
  }
  journal.end(complete);
  endAs(worst);
}

async function runCargo(start: string[], words: string[], workspace: Workspace, journal: Journal) {
  const isQuiet = [...start, ...words].some((word) => word === "-q" || word === "--quiet");
  // Quiet doctests have no names. This asks for them, and `stdout` turns them back into dots.
  const nameDoctests = isQuiet && !words.some((word) => word.startsWith("--format"));
  const pretty = nameDoctests ? ["--config", 'build.rustdocflags=["--test-args","--format=pretty"]'] : [];
  if (nameDoctests && process.env.RUSTDOCFLAGS !== undefined)
    process.env.RUSTDOCFLAGS += " --test-args --format=pretty";

  const started = new Set<string>();
  let error = { message: "", file: null as string | null };
  let isBuilt = true;
  const stderr = (line: string) => {
    const text = stripVTControlCharacters(line).trim();
    const failed = /^error: (?:could not compile|failed to run custom build command for) `([^`\s]+)/.exec(text)?.[1];
    if (failed) {
      isBuilt = false;
      journal.result({ ...error, path: [failed], status: "did-not-load" });
    } else if (/^error\b/.test(text) && error.message === "") error = { message: text, file: null };
    else if (text.startsWith("--> ") && error.message !== "") {
      error.file ??= resolve(workspace.root, text.slice(4).replace(/:\d+:\d+$/, ""));
    }
    return line;
  };
  const doctests = new Map<
    string,
    { file: string; item: string; verdict: keyof typeof DOCTEST_STATUS; message: string }
  >();
  let explained: { message: string } | undefined;
  const stdout = (line: string) => {
    const text = stripVTControlCharacters(line);
    const [, name, item = "", verdict] = DOCTEST.exec(text) ?? [];
    const label = /^(?:test|----) (.*\(line \d+\))/.exec(text)?.[1] ?? "";
    if (text.startsWith("---- ")) explained = doctests.get(label);
    else if (explained && explained.message.length < 2000) explained.message += text;
    if (name === undefined) return line;
    const known = verdict as keyof typeof DOCTEST_STATUS;
    doctests.set(label, { file: resolve(workspace.root, name), item, verdict: known, message: "" });
    return nameDoctests ? DOCTEST_MARK[known] : line;
  };
  const ending = await handOver([...start, ...pretty, ...words], { stdout, stderr });

  // A doctest's line moves with every edit above it, so it is known by its item and its turn.
  for (const [, each] of [...doctests].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))) {
    const { file, item, verdict, message } = each;
    const status = message.includes("Couldn't compile the test") ? "did-not-load" : DOCTEST_STATUS[verdict];
    journal.result({ file, path: ["doc", item].filter(Boolean), status, message });
  }
  for (const [, part = ""] of (quietly(() => readFileSync(`${journal.file}.ran`, "utf8")) ?? "").matchAll(/(.+)\n/g))
    started.add(part);
  const libraries = workspace.targets.filter(({ doctest }) => doctest);
  const hasRun = (target: Target) => !target.test || started.has(target.root);
  const ranDoctests = libraries.length === 0 || (libraries.length === 1 && doctests.size > 0);
  // Cargo stops at the first binary that fails.
  const leftNoneOut =
    ending.code === 0 || words.includes("--no-fail-fast") || (workspace.targets.every(hasRun) && ranDoctests);
  const ranAny = ending.code === 0 || started.size + doctests.size > 0;
  return { ending, complete: isBuilt && ranAny && ending.signal === null && leftNoneOut };
}

void main(process.argv.slice(2));
