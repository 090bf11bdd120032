import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { agents, contentsOf, flawed, hangingRun, MEND, privateLedgerOf, until } from "../store/support.ts";
import { cli, run } from "../support/cli.ts";
import { makeFolder } from "../support/repo.ts";

const [RED, GREEN, YELLOW] = [31, 32, 33].map((code) => `\u001b[${code}m`);

async function status(cwd, args = [], env = {}) {
  const { stdout, exitCode } = await cli(cwd, ["status", ...args], { env });
  expect(exitCode).toBe(0);
  return args.includes("--json") ? JSON.parse(stdout) : stdout;
}
const everything = (repo) => contentsOf(repo.root, { skip: null, times: true });

describe("code-improver status", () => {
  it("is sensible with no run, no repository and no git, and makes nothing", async () => {
    const repo = flawed();
    const before = everything(repo);
    expect(await status(repo.root)).toContain("No run yet");
    expect(everything(repo)).toEqual(before);
    expect(await status(makeFolder().root, ["--json"])).toMatchObject({ state: "none", problems: [] });
    expect(await status(repo.root, [], { PATH: "" })).toContain("git was not found");
  });

  it("shows an ended run from any folder, with counts for each round and the decisions as text", async () => {
    const repo = flawed({ "lib/x.js": "x" });
    await run(repo, agents("exit 1"), { target: "lib" });
    await run(repo, [...agents(), "--decision", "don't \u001b[2J drop\nthe cart"]);
    const text = await status(repo.path("lib"));
    expect(text).toMatch(
      /Mode: +improve\nPhase: +done\nRound: +2 .*\nTopic: +src\nStarted: +2.*\nElapsed: +\d+s\nSignal: +none/,
    );
    expect(text).toContain("  Round 1: 0 critical, 1 major, 0 minor, 0 info\n  Round 2: 0 critical, 0 major");
    expect(text).toContain("D1 decision: don't \\u001b[2J drop the cart");
    expect(text).toContain("improve on lib: escalated");
    expect(await status(repo.root, ["--json"])).toMatchObject({
      state: "ended",
      phase: "done",
      decisions: [{ id: "D1", text: "don't \u001b[2J drop\nthe cart" }],
      rounds: [{ open: { major: 1 } }, { open: { major: 0 } }],
      result: { converged: true },
    });

    expect(await status(repo.root, [], { FORCE_COLOR: "1" })).toContain(`${GREEN}done`);
    expect(await status(repo.root, ["lib"], { FORCE_COLOR: "1" })).toMatch(/Phase: +.\[31mescalated/);
    expect(await status(repo.root, [], { FORCE_COLOR: "1", NO_COLOR: "1" })).not.toContain("\u001b");
    expect(await status(repo.root, ["nowhere"])).toContain("No run on nowhere");
  });

  it("tells a live run from a killed one, and writes nothing even then", async () => {
    const repo = flawed();
    const { owner } = await hangingRun(repo, { first: MEND });
    const live = await status(repo.root, [], { FORCE_COLOR: "1", CODE_IMPROVER_STALE_MINUTES: "0" });
    expect(live).toContain(`${YELLOW}fixing`);
    expect(live).toMatch(/Now: +fixing 1 finding .*, for \d+s/);
    const stateFile = ".code-improver/src/state.yaml";
    repo.write({ [stateFile]: repo.read(stateFile).replace("signal: none", "signal: force_done") });
    expect(await status(repo.root, ["--json"])).toMatchObject({ state: "running", decision_signal: "force_done" });

    owner.kill("SIGKILL");
    await owner;
    const before = everything(repo);
    expect(await status(repo.root, [], { FORCE_COLOR: "1" })).toContain(`${RED}dead`);
    expect(await status(repo.root, ["--json"])).toMatchObject({ state: "dead", phase: "dead", result: null });
    expect(everything(repo)).toEqual(before);
  });

  it("names damaged state with its remedy", async () => {
    const repo = flawed();
    await run(repo, agents());
    repo.write({ ".code-improver/src/ledger.json": '{"version": 3}', ".code-improver/src/state.yaml": "{{" });
    expect(await status(repo.root)).toMatch(/Phase: +done.*Problem: .* is version 3.*Update code-improver/s);
    writeFileSync(privateLedgerOf(repo), readFileSync(privateLedgerOf(repo)).subarray(0, 500));
    expect(await status(repo.root)).toMatch(/No run can be read.\nProblem: The ledger .* cannot be read/);
  });

  it("watches until the run ends, and leaves with 0 on Ctrl-C", async () => {
    const repo = flawed();
    const { owner } = await hangingRun(repo);
    const watchers = [0, 1].map(() => cli(repo.root, ["status", "--watch", "--json"]));
    const heard = new Set();
    for (const watcher of watchers) watcher.stdout.once("data", () => heard.add(watcher));
    await until(() => heard.size === 2);
    watchers[0].kill("SIGINT");
    expect((await watchers[0]).exitCode).toBe(0);

    owner.kill("SIGINT");
    const { stdout, exitCode } = await watchers[1];
    expect(exitCode).toBe(0);
    expect(stdout.split("\n").map((line) => JSON.parse(line).phase)).toEqual(["fixing", "cancelled"]);
  });
});
