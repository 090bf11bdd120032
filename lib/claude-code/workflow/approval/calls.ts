import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { split } from "shlex";
import { ifThere } from "../../../system/disk.ts";
import { WORKFLOW_NAME } from "../protocol.ts";

/** The run's arguments, if the shell line is our `approve` command and nothing more. */
export function argumentsToApprove(line: unknown): string | undefined {
  try {
    const [node, program, verb, args, ...rest] = split(String(line));
    const isOurs = node === "node" && isPluginFile(program, "dist/cli.js") && verb === "approve";
    return isOurs && rest.length === 0 ? args : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a Workflow call runs the plugin's own script, and not a copy that a model could have changed. */
export function runsOwnScript({ name, script, scriptPath }: Record<string, unknown>): boolean {
  if (script !== undefined) return false;
  return scriptPath === undefined ? name === WORKFLOW_NAME : isPluginFile(scriptPath, "workflows/improve.js");
}

function isPluginFile(given: unknown, path: string): boolean {
  const pluginRoot = dirname(dirname(realpathSync(process.argv[1] ?? ".")));
  const named = [pluginRoot, process.env.CLAUDE_PLUGIN_ROOT].flatMap((root) => (root ? join(root, path) : []));
  return typeof given === "string" && named.includes(join(given)) && ifThere(() => realpathSync(given)) === named[0];
}
