import { useTool } from "../hosts/support/index.ts";

const HEADING = "# code-improver: ";
const bash = (command) => useTool("Bash", { command });

/** The JSON lines of a prompt's section. */
export function listedIn(prompt, title) {
  const block = prompt.split(`## ${title}`)[1]?.split("```")[1] ?? "";
  return (block.match(/^\{.*\}$/gm) ?? []).map((line) => JSON.parse(line));
}

/**
 * A scripted main conversation that knows only what the skill, the commands and the Stop hook tell it. `write` gives
 * the tool calls that draft the plan, or revise it for the findings. `steps` are the headings that it was given.
 */
export function obedientModel({ write = () => [], answer = (command) => command, onStep = () => {} } = {}) {
  const steps = [];
  let queue = [];
  let command = "";
  let resultsSeen = 0;

  function follow(told) {
    const step = told.slice(told.lastIndexOf(HEADING) + HEADING.length);
    steps.push(step.split("\n")[0]);
    onStep(step);
    const runner = /^node ".*" converse call .*$/m.exec(step)?.[0];
    if (runner) return [bash(runner)];
    if (step.startsWith("summarize")) return [`Summary. ${/\*\*(.*)\*\*/.exec(step)[1]}`];
    const findings = listedIn(step, "Findings");
    const file_path = /Write your verdicts to (.*\.json) in/.exec(step)?.[1];
    const content = JSON.stringify({ verdicts: findings.map(({ id }) => ({ id, verdict: "fixed", reason: "Done." })) });
    return [...write(findings), ...(file_path ? [useTool("Write", { file_path, content })] : [])];
  }

  function script({ lastUser, toolResults, lastToolResult }) {
    const output = toolResults.length > resultsSeen ? lastToolResult.text.replace(/^ *\d+\t/gm, "") : "";
    if (output && lastToolResult.isError) throw new Error(`${lastToolResult.tool} failed: ${output}`);
    resultsSeen = toolResults.length;
    const opening = /^node ".*" converse \w+ <<.*?^END_OF_ARGUMENTS$/ms.exec(lastUser)?.[0];
    const file_path = /code-improver: .*\. Read and follow (.+\.md)/.exec(lastUser)?.[1];
    if (file_path) queue = [useTool("Read", { file_path })];
    else if (opening) {
      command = opening;
      queue = [bash(command)];
    } else if (output.startsWith("Nothing has been started")) queue = [bash(answer(command, output))];
    else if (`${output}${lastUser}`.includes(HEADING)) queue = follow(`${output}\n${lastUser}`);
    return queue.shift() ?? "Done with that.";
  }
  return { script, steps };
}
