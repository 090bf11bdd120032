import { expect, test, vi } from "vitest";
import { cli, cliPath, ledgerOf, run, scripted } from "../support/cli.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

const clean = () => scripted(() => ({ findings: [], rulings: [] })).spec;
const slow = () => scripted(() => new Promise((done) => setTimeout(done, 60_000)));

function setUp() {
  const notes = makeFolder();
  const heard = () =>
    notes.exists("log")
      ? notes
          .read("log")
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line))
      : [];
  return { repo: makeRepo({ "src/a.js": "one\n" }), tell: `cat >> ${notes.path("log")}`, heard };
}

const flags = (reviewer, notify) => ["--reviewer", reviewer, "--fixer", "command:true", "--notify", notify];

test("the command gets the result once, outside the lock, and its failure is only a note", async () => {
  const { repo, tell, heard } = setUp();
  const takesTheLock = `node ${cliPath} decide nothing reopen`;

  const result = await run(repo, flags(clean(), `${tell}; ${takesTheLock}`));

  expect(heard()).toMatchObject([{ converged: true, run_id: result.run_id }]);
  expect(result).toMatchObject({ exitCode: 0, converged: true });
  expect(result.notes.at(-1)).toMatch(/^The notify command failed with exit code 2.*nothing/);
  expect(ledgerOf(repo).result.notes).toEqual(result.notes);
});

test("a refused start, a cancel and the takeover of a killed run are endings too", async () => {
  const { repo, tell, heard } = setUp();
  const reviewer = slow();
  const start = async () => {
    const calls = reviewer.requests().length;
    const running = cli(repo.root, ["run", "src", ...flags(reviewer.spec, tell)]);
    await vi.waitUntil(() => reviewer.requests().length > calls, 60_000);
    return { running };
  };

  const first = await start();
  await run(repo, flags(clean(), tell));
  const { stdout } = await cli(repo.root, ["cancel"]);
  await first.running;
  const second = await start();
  second.running.kill("SIGKILL");
  await second.running;
  await run(repo, flags(clean(), tell));

  expect(stdout).toMatch(/^Cancelled ci-/);
  expect(heard().map(({ halted }) => halted)).toEqual(["busy", "cancelled", "abandoned", ""]);
});

test("a command in an uncommitted config needs approval", async () => {
  const { repo, tell, heard } = setUp();
  repo.write({ ".code-improver.yaml": `notify: ${tell}\n` });

  const result = await run(repo, ["--reviewer", clean(), "--fixer", "command:true"]);

  expect([result.exitCode, heard()]).toEqual([2, []]);
  expect(result.notes.join()).toContain("code-improver allow");
});
