import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { STATE_FOLDER } from "../../store/ledger-address.ts";
import { textOf } from "../../system/disk.ts";
import { writeAtomic } from "../../system/files.ts";
import { CHILD_MARKER, runProcess } from "../../system/process/run-process.ts";
import { clip, oneLine, plural, tryJson } from "../../text.ts";
import { type Check, failed, ok } from "./check.ts";

const NAME = "Hooks fail open";
const TIMEOUT_MS = 20_000;
const SESSION = "doctor";
const GARBAGE = ["", "\u0000not { JSON", '{"hook_event_name":7,"session_id":[],"cwd":null,"tool_input":"x"}'];
const HOLDS_UP = /"(decision|permissionDecision)"\s*:\s*"(block|deny|ask)"|"continue"\s*:\s*false|"additionalContext"/;

const hookSchema = z.object({ command: z.string(), args: z.array(z.string()).optional() });
type Hook = z.infer<typeof hookSchema>;
const hooksFileSchema = z.object({ hooks: z.record(z.string(), z.array(z.object({ hooks: z.array(hookSchema) }))) });

/** Runs each of the plugin's hooks on garbage, in a scratch folder. None may fail, hang or hold a turn up. */
export async function checkHooksFailOpen(pluginRoot: string): Promise<Check[]> {
  const hooks = hooksOf(pluginRoot);
  if (hooks.length === 0) return [failed(NAME, "hooks/hooks.json names no hook to try. Install code-improver again.")];
  const folder = mkdtempSync(join(tmpdir(), "code-improver-doctor-"));
  try {
    const faults: Check[] = [];
    for (const hook of hooks) {
      const fault = await faultOf(hook, pluginRoot, folder);
      if (fault)
        faults.push(
          failed(NAME, `${[hook.command, ...(hook.args ?? [])].join(" ")} ${fault}. Install code-improver again.`),
        );
    }
    return faults.length > 0 ? faults : [ok(NAME, `${plural(hooks.length, "hook command")} let garbage input pass`)];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function hooksOf(pluginRoot: string): Hook[] {
  const file = hooksFileSchema.safeParse(tryJson(textOf(join(pluginRoot, "hooks", "hooks.json")))).data;
  const all = Object.values(file?.hooks ?? {}).flatMap((groups) => groups.flatMap(({ hooks }) => hooks));
  return [...new Map(all.map((hook) => [JSON.stringify(hook), hook])).values()];
}

async function faultOf({ command, args }: Hook, pluginRoot: string, cwd: string): Promise<string | null> {
  const filled = (word: string) => word.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/g, () => pluginRoot);
  for (const input of GARBAGE) {
    // Without a marker the Stop hook would leave before it reads anything.
    writeAtomic(join(cwd, STATE_FOLDER, ".conversations", SESSION), input);
    const { ending, exitCode, stdout, stderr } = await runProcess({
      command: args ? [filled(command), ...args.map(filled)] : ["sh", "-c", command],
      cwd,
      input,
      env: {
        [CHILD_MARKER]: undefined,
        CLAUDE_PLUGIN_ROOT: pluginRoot,
        CLAUDE_PROJECT_DIR: cwd,
        CLAUDE_CODE_SESSION_ID: SESSION,
      },
      timeoutMs: TIMEOUT_MS,
      maxOutputBytes: 10_000,
    });
    if (exitCode !== 0)
      return `${ending === "exited" ? `exited with ${exitCode}` : ending} on garbage input: ${clip(oneLine(stderr), 200)}`;
    if (HOLDS_UP.test(stdout)) return `held the turn up on garbage input: ${clip(oneLine(stdout), 200)}`;
  }
  return null;
}
