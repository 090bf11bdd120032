import { tmpdir } from "node:os";
import type { Program } from "../types.ts";
import { quote, runClient } from "./client-process.ts";

const TIMEOUT_MS = 20_000;
/** How a Codex that does not know these arguments exits. */
const USAGE_ERROR = 2;

/**
 * Runs one command in Codex's sandbox, with no model. When the sandbox cannot start, a turn still completes and its
 * events do not even show the commands, so only this tells the cause.
 */
export async function sandboxFault(codex: Program): Promise<string | null> {
  const run = await runClient(codex, ["sandbox", "--", "git", "--version"], { cwd: tmpdir(), timeoutMs: TIMEOUT_MS });
  if (run.interruption || run.exitCode === 0 || run.exitCode === USAGE_ERROR) return null;
  const said = run.stderr.replace(/^WARNING:.*/gm, "").trim() || `exit code ${run.exitCode}`;
  return `Codex cannot run any command in its sandbox, so it can read no file: ${quote(said)} On Linux the sandbox needs bubblewrap and unprivileged user namespaces, which Ubuntu 24.04 and many containers restrict. Allow them until \`codex sandbox -- git --version\` works, or name another agent.`;
}
