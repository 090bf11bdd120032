import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { makeRepo, projectRoot } from "../../support/repo.ts";
import { action } from "./runner.ts";

const folder = join(projectRoot, "examples", "workflows");
const examples = Object.fromEntries(
  readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]),
);

/** With the action as a local one, actionlint checks its metadata, and each use against its inputs and outputs. */
function lint(workflows) {
  const repo = makeRepo({ "the-action/action.yml": readFileSync(join(projectRoot, "action.yml")) });
  for (const [name, text] of Object.entries(workflows))
    repo.write({ [`.github/workflows/${name}`]: text.replaceAll("OWNER/code-improver@main", "./the-action") });
  return execa("actionlint", ["-no-color"], { cwd: repo.root, reject: false });
}

describe("actionlint", () => {
  it("passes the action and every example, and would notice a mistyped input", async () => {
    expect(await lint(examples)).toMatchObject({ exitCode: 0, stdout: "" });
    const mistyped = await lint({ "a.yml": examples["review.yml"].replace("reviewer:", "reveiwer:") });
    expect(mistyped.stdout).toContain('input "reveiwer" is not defined');
  });

  // It does not look inside a composite action's steps, so they are also given to it as a workflow's.
  it("passes the action's own steps and outputs", async () => {
    const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: "string" }]));
    const outputs = Object.fromEntries(Object.entries(action.outputs).map(([name, { value }]) => [name, value]));
    const job = { "runs-on": "ubuntu-latest", outputs, steps: action.runs.steps };
    const text = stringify({ on: { workflow_call: { inputs } }, jobs: { job } });
    expect(await lint({ "steps.yml": text })).toMatchObject({ exitCode: 0, stdout: "" });
    expect((await lint({ "steps.yml": text.replace("inputs.fixer", "inputs.fxer") })).exitCode).toBe(1);
  });
});

describe("the example for many targets", () => {
  it("puts a matrix in its step's output", async () => {
    const repo = makeRepo({ "plugins/it's/a.js": "", "plugins/b/a.js": "" });
    const { run } = parse(examples["many-targets.yml"]).jobs.targets.steps.at(-1);
    const env = { PROJECT: projectRoot, GITHUB_OUTPUT: repo.path("output") };
    await execa("bash", ["-ec", run.replace("$RUNNER_TEMP/code-improver", "$PROJECT")], { cwd: repo.root, env });
    expect(JSON.parse(repo.read("output").replace("matrix=", "")).include).toEqual([
      { target: "plugins/b", name: "plugins.b" },
      { target: "plugins/it's", name: expect.stringMatching(/^plugins-it-s-\w{8}$/) },
    ]);
  });
});
