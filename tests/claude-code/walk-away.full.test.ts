import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { hang, useTool } from "../hosts/support/index.ts";
import { cli } from "../support/cli.ts";
import { makeFolder, projectRoot } from "../support/repo.ts";
import { APPROVED, approve, command, conversation, inSteps, openSession, testedRepo } from "./terminal-support.ts";
import { bugFix, fileIn, findingsIn, HONEST, launch, reply, verdicts } from "./workflow-support.ts";

const PIN = `require("node:test")("has no bug", () => {
  require("node:assert").doesNotMatch(require("node:fs").readFileSync("src/a.js", "utf8"), /BUG/);
});
`;

/** Settings under which the host lists each time that it would ask, whoever answers. */
function counting() {
  const log = makeFolder().path("asked.jsonl");
  appendFileSync(log, "");
  const settings = { hooks: { PermissionRequest: [{ hooks: [{ type: "command", command: `cat >> '${log}'` }] }] } };
  const asked = () => [...readFileSync(log, "utf8").matchAll(/"tool_name":"(\w+)"/g)].map(([, tool]) => tool);
  return { settings, asked };
}

const question = (header, label) => ({
  header,
  question: `${header}?`,
  multiSelect: false,
  options: [label, "Something else"].map((each) => ({ label: each, description: each })),
});

it.each([
  ["off", {}],
  ["on", { sandbox: { enabled: true, failIfUnavailable: true } }],
])(
  "goes from the README's command to converged with one permission prompt and no error, with the sandbox %s",
  async (_name, sandbox) => {
    const [, typed] = /in Claude Code: `(.*?)`/.exec(readFileSync(join(projectRoot, "README.md"), "utf8"));
    const repo = testedRepo();
    const { settings, asked } = counting();
    const argsIn = ({ toolResults }) => ({ target: "src", reviewer: "claude", ...JSON.parse(toolResults[1].text) });
    const session = await openSession(repo, {
      settings: { ...settings, ...sandbox },
      main: conversation(
        useTool("Read", { file_path: join(projectRoot, "skills/code-improver/loop.md") }),
        command("propose 'src'"),
        useTool("AskUserQuestion", { questions: [question("Scope", "As proposed")] }),
        (request) => approve(argsIn(request)),
        (request) => launch({ ...argsIn(request), token: "t" }),
      ),
      review: inSteps(useTool("Bash", { command: "git log --format=%s" }), HONEST.review),
      fix: inSteps(
        bugFix,
        bugFix,
        (request) => useTool("Write", { file_path: fileIn(request, "tests/bug.test.js"), content: PIN }),
        ({ user }) => useTool("Bash", { command: JSON.parse(/You may run these checks.*\n.*\n(.*)/.exec(user)[1]) }),
        (request) => {
          const pins = ["tests/bug.test.js"];
          const given = findingsIn(request).map(({ id }) => ({ id, verdict: "fixed", reason: "Mended.", pins }));
          return reply(request, { verdicts: given, new_files: pins });
        },
      ),
    });

    await session.say(typed);
    await session.choose(/1\. As proposed/);
    const prompt = await session.sayYes();
    const end = await session.until(/The outcome is/);

    expect(prompt).toMatch(/edit and create files in:\W+src\/\*\*, tests\/\*\*.*these checks.*npm test.*ends the run/s);
    expect(end).toContain("The outcome is converged");
    expect(end).not.toMatch(/error|failed|denied/i);
    expect(asked()).toEqual(["AskUserQuestion", "Bash"]);
    expect(["main", "review", "fix"].flatMap(session.told).filter(({ isError }) => isError)).toEqual([]);
    expect(session.told("fix").at(-1).text).toMatch(/pass 2/);
    expect(repo.read("src/a.js")).toContain("OK two");
    expect(JSON.parse(repo.read(".code-improver/src/ledger.json")).result).toMatchObject({ fixes_proven: 1 });
  },
);

it("costs that one prompt again to carry on after a decision, when the skill's permissions have lapsed", async () => {
  const repo = testedRepo();
  const { settings, asked } = counting();
  const args = { ...APPROVED, check: [], branch: true };
  const session = await openSession(repo, {
    settings,
    main: conversation(
      ...[approve(args), launch(args), "Started."],
      useTool("AskUserQuestion", { questions: [question("Decision", "Mend it")] }),
      ...[approve(args), launch({ ...args, decision: "Mend it, it's wrong." })],
    ),
    fix: (request) => (request.user.includes("Mend it") ? bugFix(request) : verdicts(request, "needs-decision")),
  });

  await session.say("/code-improver:code-improver src");
  expect(await session.sayYes()).toContain("in the run's own worktree");
  await session.choose(/1\. Mend it/);
  await session.sayYes();
  const end = await session.until(/The outcome is escalation[\s\S]*The outcome is/);

  expect(end).toContain("The outcome is converged");
  expect(asked()).toEqual(["Bash", "AskUserQuestion", "Bash"]);
  expect(session.told("main").filter(({ isError }) => isError)).toEqual([]);
  expect(repo.read("src/a.js")).toContain("BUG");
});

it.each([
  ["stop", "x"],
  ["pause", "p"],
])("names the round in /workflows, and status knows of a %s there", async (_name, key) => {
  const repo = testedRepo();
  const args = { target: "src", reviewer: "claude" };
  const session = await openSession(repo, {
    flags: ["--allowedTools=Workflow"],
    main: conversation(launch(args)),
    fix: hang,
  });
  const status = async () => (await cli(repo.root, ["status"])).stdout;

  await session.say("Improve src.");
  await expect.poll(() => session.asked("fix").length, { timeout: 60_000 }).toBe(1);
  expect(await status()).toContain("fixing 1 finding");
  await session.say("/workflows");
  await session.until(/Round 1: review[\s\S]*Round 1: fix/);
  await session.press(key);
  await expect.poll(status, { timeout: 30_000, interval: 1000 }).toContain("Its workflow was stopped or paused");
});
