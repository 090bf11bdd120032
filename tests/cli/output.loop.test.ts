import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { agents, flawed, MEND, REVIEW, until } from "../store/support.ts";
import { cli, cliPath } from "../support/cli.ts";
import { makeFolder } from "../support/repo.ts";

/** As after `> log 2>&1`. Given a file's name, execa would put a pipe between. */
function runLogged(repo, log, args) {
  const file = openSync(log, "w");
  const child = spawn(process.execPath, [cliPath, "run", "src", ...args], {
    cwd: repo.root,
    stdio: ["ignore", file, file],
  });
  closeSync(file);
  return { child, exitCode: once(child, "exit").then(([code]) => code) };
}

/** A fixer that waits until it is let go. */
function gatedFixer() {
  const gate = makeFolder();
  return {
    line: `touch ${gate.path("reached")}; until [ -e ${gate.path("open")} ]; do sleep 0.1; done; ${MEND}`,
    reached: () => until(() => gate.exists("reached")),
    open: () => gate.write({ open: "" }),
  };
}

describe("a run that writes to a log", () => {
  it("is not halted by its own log in the working tree, which gets every line", async () => {
    const repo = flawed();
    expect(await runLogged(repo, repo.path("run.log"), agents()).exitCode).toBe(0);
    expect(repo.read("run.log")).toMatch(
      /^Note: This log is in the.*Round 1: fixing.*Converged.*Changed: src\/a.js\n/s,
    );
  });

  async function teed(log, files = {}) {
    const repo = flawed();
    repo.write({ "src/__init__.py": "", ...files });
    const words = [process.execPath, cliPath, "run", "src", ...agents()];
    return (await execa("sh", ["-c", `"$@" 2>&1 | tee ${log}`, "sh", ...words], { cwd: repo.root })).stdout;
  }

  it.each([
    ["run.log", {}],
    ["-a run.log", { "run.log": "An earlier run.\n" }],
  ])("is not halted by the log of tee %s", async (log, files) => {
    expect(await teed(log, files)).toMatch(/^\[.*This log is in the working tree.*Round 1: fixing.*\nConverged/s);
  });

  it("takes no other file for the log of a tee that writes elsewhere, and says nothing twice", async () => {
    const printed = await teed(makeFolder().path("run.log"));
    expect(printed).toMatch(/^\[.*\nConverged/s);
    expect(printed).not.toContain("This log");
    expect(printed.match(/improve "src"/g)).toHaveLength(1);
  });

  it("writes to an ignored log as it goes, and outlives a hang-up", async () => {
    const repo = flawed({ ".gitignore": "*.log\n" });
    const fixer = gatedFixer();
    const { child, exitCode } = runLogged(repo, repo.path("run.log"), agents(fixer.line));
    await fixer.reached();
    const soFar = repo.read("run.log");
    child.kill("SIGHUP");
    fixer.open();
    expect(await exitCode).toBe(0);
    expect(soFar).toContain("Round 1: fixing");
  });

  it("is cancelled by a hang-up if it writes to no file", async () => {
    const fixer = gatedFixer();
    const child = cli(flawed().root, ["run", "src", ...agents(fixer.line)]);
    await fixer.reached();
    child.kill("SIGHUP");
    expect((await child).exitCode).toBe(129);
  });
});

describe("what the commands print", () => {
  it("escapes a terminal's controls in JSON, and keeps the value", async () => {
    const repo = flawed();
    const title = "A \u202ebug";
    const asked = agents("true", REVIEW.replace("A bug", title));
    const run = ["run", "src", ...asked, "--max-rounds", "1", "--json"];
    for (const args of [run, ["status", "--json"], ["status", "--json", "--watch"]]) {
      const { stdout } = await cli(repo.root, args);
      const printed = JSON.parse(stdout);
      expect((printed.result ?? printed).open_blocking[0].title).toBe(title);
      expect(stdout).not.toContain("\u202e");
    }
  });

  it("takes no artifact in the state folder for a ledger that a run would take in", async () => {
    const repo = flawed();
    await cli(repo.root, ["run", "src", ...agents()]);
    await cli(repo.root, ["report", "--artifact", ".code-improver/artifact"]);
    expect(repo.exists(".code-improver/artifact/ledger.json")).toBe(true);
    expect(JSON.parse((await cli(repo.root, ["status", "--json"])).stdout).notes).toEqual([]);
  });

  it.each("run pr wait status cancel done decide undo rollback report metrics targets doctor init allow".split(" "))(
    "gives examples in %s --help, with flags that it has",
    async (name) => {
      const { stdout } = await cli(makeFolder().root, [name, "--help"]);
      const [usage, examples = ""] = stdout.split(/^Examples?:$/m);
      expect(examples).toContain(`code-improver ${name}`);
      for (const flag of examples.replace(/'.*?'/g, "").match(/--[\w-]+/g) ?? []) expect(usage).toContain(flag);
    },
  );
});
