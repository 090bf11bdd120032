import { existsSync, writeFileSync } from "node:fs";
import { execa } from "execa";
import { expect, it, onTestFinished } from "vitest";
import { step } from "../../lib/run/step.ts";
import { agents, begin, flawed, until } from "../store/support.ts";
import { cli } from "../support/cli.ts";
import { makeFolder } from "../support/repo.ts";

/** A --branch run on lib/ that stays in its worktree's checkout until it is let go. */
async function stuckInCheckout(repo) {
  const signals = makeFolder();
  const [reached, free] = [signals.path("reached"), signals.path("free")];
  const smudge = `touch ${reached}; while [ -d ${signals.root} ] && [ ! -e ${free} ]; do sleep 0.05; done; cat`;
  await execa("git", ["config", "filter.slow.smudge", smudge], { cwd: repo.root });
  const start = () => cli(repo.root, ["run", "lib", "--branch", "--json", ...agents("true", `echo '{"findings":[]}'`)]);
  const owner = start();
  onTestFinished(() => void owner.kill("SIGKILL"));
  await until(() => existsSync(reached));
  return { owner, start, letGo: () => writeFileSync(free, "") };
}

const project = () => flawed({ "lib/x.js": "x\n", ".gitattributes": "other.txt filter=slow\n" });

it("lets a live run take its step while another run's worktree is being made", async () => {
  const repo = project();
  const { address, ledger } = await begin(repo);
  const { owner, letGo } = await stuckInCheckout(repo);

  const clean = { kind: "review", findings: [], rulings: null, specialists: [] };
  const stepped = await step(address, ledger.run.pending[0].ticket, clean);
  expect(stepped.revision).toBe(ledger.revision + 1);
  letGo();
  expect((await owner).exitCode).toBe(0);
});

it("starts anew after a kill while the worktree was being made", async () => {
  const { owner, start, letGo } = await stuckInCheckout(project());
  owner.kill("SIGKILL");
  letGo();
  await owner;
  expect((await start()).exitCode).toBe(0);
});
