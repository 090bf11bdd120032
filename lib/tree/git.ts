import { existsSync } from "node:fs";
import type { Readable } from "node:stream";
import { execa } from "execa";
import { codeOf, InputError } from "../errors.ts";
import { clip } from "../text.ts";

export interface GitOptions {
  input?: string | Buffer | Readable;
  /** Added to the environment; `undefined` takes a variable out. */
  env?: Record<string, string | undefined>;
  timeoutMs?: number;
}

/** Git ran and failed. */
export class GitError extends Error {
  override name = "GitError";
}

/** The hooks folder that every call is given. Git takes this spelling on Windows too. */
export const NOWHERE = "/dev/null";

const SAFE_SETTINGS = ["-c", "core.fsmonitor=", "-c", `core.hooksPath=${NOWHERE}`];

/** Set when we run under a git hook or alias; they would aim git at another repository or bend its output. */
const REDIRECTING =
  /^GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|NAMESPACE|PREFIX|CONFIG|GRAFT_FILE|SHALLOW_FILE|ATTR_SOURCE|EXTERNAL_DIFF|DIFF_OPTS|\w+_PATHSPECS)$/i;

/** Git's output as it comes. Throws at the end if git failed. */
export async function* gitStream(cwd: string, args: readonly string[], options: GitOptions = {}) {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REDIRECTING.test(name)));
  const child = execa("git", [...SAFE_SETTINGS, ...args], {
    cwd,
    env: { ...inherited, GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", LC_ALL: "C", ...options.env },
    extendEnv: false,
    ...(options.input === undefined ? { stdin: "ignore" } : { input: options.input }),
    timeout: options.timeoutMs,
    buffer: { stdout: false },
    reject: false,
  });
  const chunks: AsyncIterable<Buffer> = child.stdout;
  yield* chunks;
  const result = await child;
  if (!result.failed) return;
  if (!existsSync(cwd)) throw new InputError(`The folder ${cwd} does not exist.`, "Check the path.");
  if (codeOf(result) === "ENOENT") throw new InputError("git was not found.", "Install git and put it on the PATH.");
  throw new GitError(`git ${args[0]} failed: ${clip(result.stderr.trim() || String(result.shortMessage), 2000)}`);
}

export async function gitBytes(cwd: string, args: readonly string[], options?: GitOptions): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of gitStream(cwd, args, options)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** Git's output without its final newline. A failure throws with git's own words. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(cwd, args, options)).toString().replace(/\n$/, "");
}

/** Like `git`, but null when git exits non-zero. */
export async function tryGit(cwd: string, args: readonly string[], options?: GitOptions): Promise<string | null> {
  try {
    return await git(cwd, args, options);
  } catch (error) {
    if (error instanceof GitError) return null;
    throw error;
  }
}
