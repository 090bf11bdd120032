import { describe, expect, it, onTestFinished } from "vitest";
import { hostEnv, reviewKit, runClaude, runInHost, startAnthropic, useTool } from "../hosts/support/index.ts";
import { agents, begin, flawed } from "../store/support.ts";
import { cliPath, ledgerOf, run } from "../support/cli.ts";
import { projectRoot } from "../support/repo.ts";

/** A model that runs each command that the skill shows, then `more`, and never asks. Gives what came of each. */
async function follow(repo, skill, more = []) {
  let results = [];
  const anthropic = await startAnthropic(({ user, toolResults }) => {
    const shown = [...user.matchAll(/^ *(node ".*)$/gm)].map(([, command]) => command);
    const command = [...shown, ...more.map((words) => `node "${cliPath}" ${words}`)][toolResults.length];
    results = toolResults;
    return command ? useTool("Bash", { command }) : "Done.";
  });
  onTestFinished(() => anthropic.close());
  const args = ["--plugin-dir", projectRoot, "--permission-mode", "default"];
  await runClaude(`/code-improver:${skill}`, { cwd: repo.path("src"), env: hostEnv({ anthropic }), args });
  return results;
}

const ran = (text) => ({ isError: false, text: expect.stringContaining(text) });
const DENIED = { isError: true, text: expect.stringContaining("approval") };
const OTHERS = ["allow 'touch x'", "rollback --yes"];

describe("the thin skills in Claude Code", () => {
  it.each([
    ["status", "reviewing"],
    ["doctor", "✓ Hooks fail open"],
    ["cancel", "Cancelled ci-"],
  ])("%s runs its own command unasked, and no other", async (skill, output) => {
    const repo = flawed();
    await begin(repo);
    expect(await follow(repo, skill, OTHERS)).toMatchObject([ran(output), DENIED, DENIED]);
  });

  it("rollback shows its warning unasked, and deletes nothing without the user", async () => {
    const repo = flawed();
    await run(repo, agents());
    expect(await follow(repo, "rollback", OTHERS)).toMatchObject([ran("goes with it"), DENIED, DENIED, DENIED]);
    expect(ledgerOf(repo).result.converged).toBe(true);
  });
});

describe("doctor with the real clients", () => {
  it("gives their versions and finds a named reviewer, with no call to a model", async () => {
    let calls = 0;
    const anthropic = await startAnthropic(() => `Call ${++calls}.`);
    onTestFinished(() => anthropic.close());
    const reviewers = ["agent:review-kit:reviewer", "skill:review-kit:missing"].flatMap((spec) => ["--reviewer", spec]);
    const { stdout } = await runInHost(process.execPath, [cliPath, "doctor", "--plugin-dir", reviewKit, ...reviewers], {
      cwd: flawed().root,
      env: hostEnv({ anthropic }),
    });
    expect(stdout).toMatch(/✓ Claude Code: \d+\.\d+.*\n✓ Codex: \d+\.\d+/);
    expect(stdout).toMatch(
      /✓ Reviewer agent:review-kit:reviewer.*\n✗ Reviewer skill:.* is not installed.*plugin install/,
    );
    expect(calls).toBe(0);
  });
});
