import { execa } from "execa";

export interface HostRun {
  cwd: string;
  /** From `hostEnv`. Nothing else is inherited. */
  env: Record<string, string>;
  input?: string;
  timeoutMs?: number;
}

/** Starts any program in a host's environment. A non-zero exit is a result, not an exception. */
export function runInHost(program: string, args: string[], { cwd, env, input = "", timeoutMs = 120_000 }: HostRun) {
  return execa(program, args, { cwd, env, extendEnv: false, input, timeout: timeoutMs, reject: false });
}

/** Runs `claude -p` to its end. `result` is the last result event, and `result.result` what the model last said. */
export async function runClaude(prompt: string, { args = [], ...run }: HostRun & { args?: string[] }) {
  const streaming = ["-p", "--output-format", "stream-json", "--verbose"];
  const { exitCode, stdout, stderr } = await runInHost("claude", [...streaming, ...args], { ...run, input: prompt });
  const events = stdout
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));
  return { exitCode, stderr, events, result: events.findLast((event) => event.type === "result") };
}
