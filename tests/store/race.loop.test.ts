import { fork } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { step, stopRun } from "../../lib/run/step.ts";
import { ownerFor } from "../../lib/store/owner.ts";
import { readAll, readStored } from "../../lib/store/read.ts";
import { save } from "../../lib/store/save.ts";
import { ledgerOf, run } from "../support/cli.ts";
import { projectRoot } from "../support/repo.ts";
import { agents, BUG, begin, flawed, hangingRun, planFor, REVIEW } from "./support.ts";

const RACERS = 8;
const review = (...findings) => ({ kind: "review", findings, rulings: null, specialists: [] });
const twoTargets = () => flawed({ "lib/x.js": "x" });
const MINUTE = 60_000;

afterEach(() => vi.unstubAllEnvs());

describe("racing starts", () => {
  it("give one run and name it to the seven others, 50 times over", async () => {
    const racers = Array.from({ length: RACERS }, () =>
      fork(join(projectRoot, "tests/store/racer.ts"), { cwd: projectRoot, execArgv: ["--import", "tsx"] }),
    );
    onTestFinished(() => {
      for (const racer of racers) racer.kill();
    });
    const answers = () => Promise.all(racers.map(async (racer) => (await once(racer, "message"))[0]));
    await answers();
    const repo = twoTargets();
    const plans = [await planFor(repo.root), await planFor(repo.root, { target: "lib" })];

    for (let race = 0; race < 50; race += 1) {
      // Half of the races start with no state at all, and half on the last race's ledger.
      if (race % 2 === 0)
        for (const folder of [".code-improver", ".git/code-improver"])
          rmSync(repo.path(folder), { recursive: true, force: true });
      for (const [index, racer] of racers.entries()) racer.send(plans[index % 2]);
      const all = await answers();

      const live = readAll(plans[0].repository).stored.filter(({ ledger }) => !ledger.result);
      expect(live).toHaveLength(1);
      const [{ address, ledger }] = live;
      const busy = expect.objectContaining({ halted: "busy", notes: [expect.stringContaining(ledger.run.id)] });
      expect(all.filter(({ started }) => started)).toEqual([{ started: ledger.run.id }]);
      expect(all.filter(({ started }) => !started)).toEqual(Array(RACERS - 1).fill(busy));
      await stopRun(address, ledger.run.id, "cancelled", "Next race.");
    }
  });

  it("get busy and exit 4 on the command line, from any target", async () => {
    const repo = twoTargets();
    await hangingRun(repo);
    const second = await run(repo, agents(), { target: "lib" });
    expect(second).toMatchObject({
      exitCode: 4,
      halted: "busy",
      notes: [expect.stringContaining(ledgerOf(repo).run.id)],
    });
  });
});

describe("a ticket", () => {
  it("that is repeated, even at once and with another reply, gets the stored answer", async () => {
    const { address, ledger } = await begin(flawed());
    const [{ ticket }] = ledger.run.pending;
    const [first, twin] = await Promise.all([0, 1].map(() => step(address, ticket, review(BUG))));
    expect(first.run.pending).toMatchObject([{ work: { kind: "fix" } }]);
    expect(twin).toEqual(first);
    expect(await step(address, ticket, review())).toEqual(first);
    expect(first.rounds).toHaveLength(1);
  });

  it("of a superseded run is refused, and a window's stopped workflow does not block its next", async () => {
    const repo = flawed();
    const first = await begin(repo, { owner: ownerFor(process.pid, "window") });
    expect(await begin(repo, { owner: ownerFor(process.ppid, "another") })).toMatchObject({
      refused: { halted: "busy" },
    });
    const { address, ledger } = await begin(repo, { owner: ownerFor(process.pid, "window") });
    expect(await step(address, first.ledger.run.pending[0].ticket, review())).toBeNull();
    expect(readStored(address).ledger).toEqual(ledger);
  });

  it("loses no update when a panel's replies race", async () => {
    const reviewer = [1, 2, 3, 4].map((number) => `command:${REVIEW} # ${number}`);
    const { address, ledger } = await begin(flawed(), { options: { reviewer, fixer: "command:true" } });
    await Promise.all(
      ledger.run.pending.map(({ ticket }, index) => step(address, ticket, review({ ...BUG, file: `src/${index}.js` }))),
    );
    expect(Object.keys(readStored(address).ledger.findings)).toHaveLength(4);
  });

  it("cannot be saved over a ledger that has moved on", async () => {
    const { address, ledger } = await begin(flawed());
    const next = await step(address, ledger.run.pending[0].ticket, review(BUG));
    expect(() => save(address, ledger, ledger.revision)).toThrow("Another process changed the ledger");
    expect(readStored(address).ledger).toEqual(next);
  });
});

describe("the sweep", () => {
  async function startAfter(minutes, owner) {
    const repo = twoTargets();
    const { address, ledger } = await begin(repo, { owner });
    const silentSince = new Date(Date.now() - minutes * MINUTE).toISOString();
    save(address, { ...ledger, run: { ...ledger.run, updated_at: silentSince } }, ledger.revision);
    const second = await begin(repo, { target: "lib" });
    return { second, first: readStored(address).ledger };
  }

  it("never touches a live run, even after a day's sleep", async () => {
    const { first, second } = await startAfter(24 * 60, ownerFor(process.pid));
    expect([first.result, second.refused.halted]).toEqual([null, "busy"]);
  });

  it.each([
    [14, "", false],
    [16, "", true],
    [2, "1", true],
    [14, "soon", false],
  ])("after %i minutes with STALE_MINUTES %j ends a run with no known owner: %s", async (minutes, limit, isSwept) => {
    vi.stubEnv("CODE_IMPROVER_STALE_MINUTES", limit);
    const { first, second } = await startAfter(minutes, ownerFor(null));
    expect([first.result?.halted, second.refused?.halted]).toEqual(
      isSwept ? ["abandoned", undefined] : [undefined, "busy"],
    );
  });

  it("takes over at once from an owner whose pid another process has been given", async () => {
    const { first, second } = await startAfter(0, { ...ownerFor(process.pid), started: "earlier" });
    expect([first.result.halted, second.ledger.result]).toEqual(["abandoned", null]);
  });
});
