import { cpSync, existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { execa } from "execa";
import { parse } from "yaml";
import { makeFolder, projectRoot } from "../../support/repo.ts";

export const action = parse(readFileSync(join(projectRoot, "action.yml"), "utf8"));

/** The action as a runner checks it out: no node_modules, and a space in its path. */
function checkOutAction() {
  const folder = makeFolder({}, "the action-");
  cpSync(join(projectRoot, "dist"), folder.path("dist"), { recursive: true });
  return folder.root;
}

/** The lines of a log that GitHub's runner would obey. */
export function commandsIn(log) {
  return log.split(/\r\n|\r|\n/).filter((line) => /^[\s\u0085]*::/.test(line) || line.includes("##["));
}

function outputsIn(text) {
  return Object.fromEntries(
    [...text.matchAll(/^([\w-]+)<<(.+)\n([\s\S]*?)\n\2$/gm)].map(([, name, , value]) => [name, value]),
  );
}

/**
 * Runs the steps of action.yml as GitHub's runner does, as far as they use it. upload-artifact is played by a copy
 * that, like it, passes over hidden files.
 */
export async function runAction(workspace, given, env = {}) {
  for (const name of Object.keys(given)) if (!action.inputs[name]) throw new Error(`The action has no input ${name}.`);
  const temp = makeFolder({ summary: "" }, "runner-");
  const steps = {};
  const lookUp = (expression) => {
    const [, input, step, output] = /^(?:inputs\.([\w-]+)|steps\.(\w+)\.outputs\.([\w-]+))$/.exec(expression);
    return input ? (given[input] ?? action.inputs[input].default ?? "") : (steps[step]?.[output] ?? "");
  };
  const expand = (text) => text.replace(/\$\{\{ (.*?) \}\}/g, (_, expression) => lookUp(expression));
  const expandAll = (map, pick = (value) => value) =>
    Object.fromEntries(Object.entries(map).map(([name, value]) => [name, expand(pick(value))]));
  const job = { exitCode: 0, log: "", artifacts: {} };
  const holds = (condition) =>
    condition === "always()" || (condition ? lookUp(condition.replace(" != ''", "")) !== "" : job.exitCode === 0);
  const actionPath = checkOutAction();

  for (const step of action.runs.steps) {
    const conditions = (step.if ?? "").split(" && ");
    if (!conditions.every(holds) || (job.exitCode !== 0 && !conditions.includes("always()"))) continue;
    if (step.uses) {
      const { name, path } = expandAll(step.with);
      if (!step.uses.startsWith("actions/upload-artifact@") || !existsSync(path)) throw new Error("Nothing to upload.");
      job.artifacts[name] = makeFolder({}, "uploaded-");
      cpSync(path, job.artifacts[name].root, { recursive: true, filter: (file) => !basename(file).startsWith(".") });
      continue;
    }
    temp.write({ output: "", "step.sh": expand(step.run) });
    const { exitCode, all } = await execa(
      step.shell,
      ["--noprofile", "--norc", "-eo", "pipefail", temp.path("step.sh")],
      {
        cwd: workspace.root,
        env: {
          ...env,
          ...expandAll(step.env),
          GITHUB_ACTION_PATH: actionPath,
          GITHUB_OUTPUT: temp.path("output"),
          GITHUB_STEP_SUMMARY: temp.path("summary"),
          RUNNER_TEMP: temp.root,
        },
        reject: false,
        all: true,
      },
    );
    steps[step.id] = outputsIn(temp.read("output"));
    job.log += `${all}\n`;
    job.exitCode = exitCode === 0 ? job.exitCode : (exitCode ?? 137);
  }
  return { ...job, summary: temp.read("summary"), outputs: expandAll(action.outputs, ({ value }) => value) };
}
