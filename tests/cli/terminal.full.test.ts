import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { shellWord } from "../../lib/text.ts";
import { bugReviewer, cli, cliPath, ledgerOf, run, scripted } from "../support/cli.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

/** The built command line in a tmux server that nothing else uses. */
async function inTerminal(cwd, args, nodeFlags = []) {
  const socket = makeFolder().path("tmux");
  const tmux = (...words) => execa("tmux", ["-S", socket, ...words], { cwd, env: { LANG: "C.UTF-8" } });
  const line = `${[process.execPath, ...nodeFlags, cliPath, ...args].map(shellWord).join(" ")}; echo "exit $?"; cat`;
  await tmux("new-session", "-d", "-x", "200", "-y", "120", line);
  onTestFinished(async () => void (await tmux("kill-server")));
  const until = (wanted) =>
    vi.waitFor(
      async () => {
        const { stdout } = await tmux("capture-pane", "-p", "-J");
        expect(stdout).toMatch(wanted);
        return stdout;
      },
      { timeout: 60_000, interval: 200 },
    );
  const answer = (prompt, ...keys) => until(prompt).then(() => tmux("send-keys", ...keys));
  return { until, answer };
}

async function withTwoQuestions() {
  const repo = makeRepo({ "src/a.js": "BUG one\nBUG two\n" });
  const fixer = scripted(({ findings, decisions, edit }) => {
    const options = ["Round up", "Round down"].map((option) => ({ option, consequence: "Totals change." }));
    if (decisions.length === 0)
      return { verdicts: findings.map(({ id }) => ({ id, verdict: "needs-decision", reason: "Which way?", options })) };
    for (const { file, title } of findings) edit(file, title, "OK");
    return { verdicts: findings.map(({ id }) => ({ id, verdict: "fixed", reason: "Mended." })) };
  });
  const result = await run(repo, ["--reviewer", bugReviewer().spec, "--fixer", fixer.spec]);
  expect(result.outcome).toBe("escalation");
  return { repo, fixer };
}

test("decide walks through the open questions, shows what would carry on, and runs it on a yes", async () => {
  const { repo, fixer } = await withTwoQuestions();
  const { until, answer } = await inTerminal(repo.path("src"), ["decide"]);

  await answer(/Question 1 of 2: BUG one.*Which way\?.*Skip for now/s, "Down", "Enter");
  await answer(/What should the agents be told/, "as the bank does", "Enter");
  await answer(/Question 2 of 2.*Skip for now/s, "Down", "Down", "Enter");
  await answer(/Why\?/, "Callers rely on it", "Enter");
  expect(await until(/Run exactly that/)).toContain(fixer.line);
  await answer(/Run exactly that/, "y");

  expect(await until(/exit \d/)).toMatch(/Converged.*exit 0/s);
  expect(repo.read("src/a.js")).toBe("OK\nBUG two\n");
  expect(ledgerOf(repo).decisions).toMatchObject([
    { kind: "decision", text: expect.stringMatching(/BUG one.*Round down\s+as the bank does/) },
    { kind: "wont-fix", about: "src/a.js:2:logic", text: "Callers rely on it" },
  ]);
});

test("a command that was put into the ledger is shown, and Enter does not run it", async () => {
  const { repo } = await withTwoQuestions();
  const ledger = ledgerOf(repo);
  ledger.run.settings.resume.push("--check", "touch hit\r\u001b[2Ktrue");
  repo.write({ ".code-improver/src/ledger.json": JSON.stringify(ledger) });
  const { until, answer } = await inTerminal(repo.root, ["decide"]);

  await answer(/Question 1 of 2.*Skip for now/s, "Up", "Enter");
  await answer(/Question 2 of 2.*Skip for now/s, "Enter");
  await answer(/What should the agents be told/, "Enter");
  await answer(/--check 'touch hit.*Run exactly that/s, "Enter");

  await until(/exit 0/);
  expect([repo.exists("hit"), ledgerOf(repo).run.id]).toEqual([false, ledger.run.id]);
});

test("with no terminal, decide prints the questions and reads no answer", async () => {
  const { repo } = await withTwoQuestions();

  const { exitCode, stdout } = await cli(repo.root, ["decide"], { input: "\r\r\r\ry\r" });

  expect([exitCode, ledgerOf(repo).decisions]).toEqual([2, []]);
  expect(stdout).toMatch(/Question 1: BUG one.*Question 2: BUG two.*code-improver decide/s);
});

test("on a Node that the prompt library does not run on, decide prints the questions and says so", async () => {
  const { repo } = await withTwoQuestions();
  const older = makeFolder({ "older.cjs": 'delete require("node:util").styleText;' }).path("older.cjs");
  const { until } = await inTerminal(repo.root, ["decide"], ["--require", older]);

  expect(await until(/exit \d/)).toMatch(/Question 2: BUG two.*needs Node 20\.12.*exit 2/s);
});

test("progress shows how many calls are done and the time of each, and leaves no trace", async () => {
  const repo = makeRepo(
    Object.fromEntries(["a", "b", "c"].map((name) => [`src/${name}.js`, "one line\n".repeat(150)])),
  );
  const gate = makeFolder();
  const reviewer = scripted(async ({ files, fs, data }) => {
    while (files.includes("src/c.js") && !fs.existsSync(data)) await new Promise((next) => setTimeout(next, 100));
    return { findings: [], rulings: [] };
  }, gate.path("open"));
  const flags = ["--reviewer", reviewer.spec, "--fixer", "command:true", "--split", "--part-size", "2000"];
  const { until } = await inTerminal(repo.root, ["run", "src", ...flags]);

  await until(/Round 1: 3 of 4 calls done\s+[2-9]s {2}reviewing .*part 3/);
  gate.write({ open: "" });

  const screen = await until(/exit 0/);
  expect(screen).toContain("Round 1: 0 critical");
  expect(screen).not.toMatch(/calls done|^ +\d+s {2}reviewing/m);
});
