import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished, vi } from "vitest";
import { planImprove } from "../../lib/request/plan-improve.ts";
import { startRun } from "../../lib/run/start.ts";
import { ownerFor } from "../../lib/store/owner.ts";
import { shellWord } from "../../lib/text.ts";
import { cli, cliPath } from "../support/cli.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

export const FLAWED = "one\ntwo BUG\nthree\n";
export const MENDED = "one\ntwo OK\nthree\n";
export const BUG = { file: "src/a.js", line: 2, class: "logic", severity: "major", title: "A bug", evidence: "BUG" };

// Shell lines start far sooner than scripted agents, and these tests start hundreds.
export const REVIEW = `if grep -q BUG src/a.js; then echo '${JSON.stringify({ findings: [BUG] })}'; else echo '{"findings":[]}'; fi`;
export const MEND = `printf '%s' "$(sed '1,/BUG/s/BUG/OK/' src/a.js)\n" > src/a.js`;

export const flawed = (more = {}, prefix = "repo-") =>
  makeRepo({ "src/a.js": FLAWED, "other.txt": "other\n", ...more }, prefix);
export const agents = (fix = MEND, review = REVIEW) => ["--reviewer", `command:${review}`, "--fixer", `command:${fix}`];

export const until = (holds) => vi.waitUntil(holds, { timeout: 60_000, interval: 25 });

/** The command line with tests/store/faults.cjs preloaded. */
export function faulty(cwd, args, env) {
  const preload = ["--require", join(import.meta.dirname, "faults.cjs")];
  return execa(process.execPath, [...preload, cliPath, ...args], { cwd, reject: false, input: "", env });
}

/** A run whose fixer does `first`, starts a child of its own and then hangs. */
export async function hangingRun(repo, { first = "true", target = "src", args = [] } = {}) {
  const pidsFile = makeFolder().path("pids");
  const fixer = `${first}; sleep 120 & echo $$ $! > ${pidsFile}; wait`;
  const owner = cli(repo.root, ["run", target, "--json", ...agents(fixer), ...args]);
  await until(() => existsSync(pidsFile) && readFileSync(pidsFile, "utf8").endsWith("\n"));
  const pids = readFileSync(pidsFile, "utf8").trim().split(" ").map(Number);
  onTestFinished(() => {
    owner.kill("SIGKILL");
    for (const pid of pids.filter(isRunning)) process.kill(pid, "SIGKILL");
  });
  return { owner, pids };
}

/** A run that was killed while its fixer hung. The fixer lives on. */
export async function killedRun(repo, options) {
  const { owner, pids } = await hangingRun(repo, options);
  owner.kill("SIGKILL");
  await owner;
  return pids;
}

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync(`/proc/${pid}`) || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

export function planFor(root, { target = "src", ...more } = {}) {
  const options = { reviewer: [`command:${REVIEW}`], fixer: `command:${MEND}` };
  return planImprove(
    { cwd: root, target, options, source: "flags", defaultFixer: { kind: "claude" }, ...more },
    "checkout",
  );
}

/** Begins a run in this process, and performs none of its tasks. */
export async function begin(repo, { driver = "workflow", owner = ownerFor(process.pid), ...more } = {}) {
  return startRun(await planFor(repo.root, more), { driver, owner, token: null });
}

/** Each file's mode and bytes, and each link and folder. By default, of the user's own files. */
export function contentsOf(root, { skip = /^\.(git|code-improver)(\/|$)/, times = false } = {}) {
  const describe = (name) => {
    const path = join(root, name);
    const stats = lstatSync(path);
    const content = stats.isFile() ? readFileSync(path, "latin1") : stats.isSymbolicLink() ? readlinkSync(path) : "";
    return [name, `${stats.mode.toString(8)} ${times ? stats.mtimeMs : ""} ${content}`];
  };
  const under = (folder) =>
    readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
      const name = join(folder, entry.name);
      return skip?.test(name) ? [] : [name, ...(entry.isDirectory() ? under(name) : [])];
    });
  return Object.fromEntries(under("").map(describe));
}

export const hasTerminals = process.platform === "linux";

/** The command line in a pseudo-terminal. Each answer is typed once its question shows; a function is awaited then. */
export async function inTerminal(cwd, args, answers) {
  const line = [process.execPath, cliPath, ...args].map(shellWord).join(" ");
  const child = execa("script", ["-qec", line, "/dev/null"], { cwd, reject: false, env: { NO_COLOR: "1" } });
  let shown = "";
  child.stdout.on("data", (chunk) => {
    shown += chunk;
  });
  for (const [index, answer] of answers.entries()) {
    await until(() => shown.split("[y/N]").length > index + 1);
    child.stdin.write(`${typeof answer === "function" ? await answer() : answer}\n`);
  }
  return child;
}

export function privateLedgerOf(repo) {
  const runs = repo.path(".git/code-improver/runs");
  return join(runs, readdirSync(runs)[0], "ledger.json");
}
