import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { codeOf, InputError, messageOf, nullOn } from "../../errors.ts";
import { clip } from "../../text.ts";
import { childEnvironment } from "../process/environment.ts";

export interface GitOptions {
  input?: string | Buffer | Readable;
  /** Added to the environment; `undefined` takes a variable out. */
  env?: Record<string, string | undefined>;
  /** Each as `key=value`, for this call alone. */
  settings?: readonly string[];
  timeoutMs?: number;
}

/** Git ran and failed. */
export class GitError extends Error {
  override name = "GitError";
}

/** An empty file. Git takes this spelling on Windows too. */
export const NOWHERE = "/dev/null";

/**
 * The hooks folder that every call is given: a file, in which no hook can be found or put. Git LFS installs its hooks
 * there, and on Windows it would take /dev/null for a folder of the working tree.
 */
export const NO_HOOKS = process.execPath;

const SAFE_SETTINGS = ["core.fsmonitor=", `core.hooksPath=${NO_HOOKS}`];

const STDERR_KEPT = 64_000;

function launchOf(cwd: string, args: readonly string[], { env, settings = [] }: GitOptions) {
  const words = [...[...SAFE_SETTINGS, ...settings].flatMap((setting) => ["-c", setting]), ...args];
  const quiet = { GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" };
  return [words, { cwd, env: childEnvironment({ ...quiet, ...env }), windowsHide: true }] as const;
}

/** With Node's own `spawn`: a step starts several of these, and execa would cost it more than git does. */
function spawnGit(cwd: string, args: readonly string[], options: GitOptions) {
  try {
    return spawn("git", ...launchOf(cwd, args, options));
  } catch (error) {
    throw failureOf(cwd, args, messageOf(error), error);
  }
}

/** `failure` settles once git has ended and its output has been read. */
function startGit(cwd: string, args: readonly string[], options: GitOptions) {
  const { input, timeoutMs } = options;
  const child = spawnGit(cwd, args, options);
  let stderr = "";
  let trouble: unknown;
  const giveUp = (error: unknown) => {
    trouble ??= error;
    child.kill();
    // A helper of git's, such as ssh, may outlive it and hold the pipes open.
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  };
  const timer = timeoutMs ? setTimeout(giveUp, timeoutMs, new Error(`timed out after ${timeoutMs} ms`)) : undefined;
  child.on("error", giveUp);
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    if (stderr.length < STDERR_KEPT) stderr += text;
  });
  // Git may fail before it has read its input; its exit code says so.
  child.stdin.on("error", () => {});
  if (input instanceof Readable) input.on("error", giveUp).pipe(child.stdin);
  else child.stdin.end(input);

  const failure = new Promise<Error | null>((resolve) =>
    child.on("close", (code, signal) => {
      clearTimeout(timer);
      const words = trouble === undefined ? stderr.trim() || `it ended with ${signal ?? code}` : messageOf(trouble);
      resolve(code === 0 && trouble === undefined ? null : failureOf(cwd, args, words, trouble));
    }),
  );
  return { child, failure };
}

function failureOf(cwd: string, args: readonly string[], words: string, trouble: unknown): Error {
  if (!existsSync(cwd)) return new InputError(`The folder ${cwd} does not exist.`, "Check the path.");
  if (codeOf(trouble) === "ENOENT") return new InputError("git was not found.", "Install git and put it on the PATH.");
  return new GitError(`git ${args[0]} failed: ${clip(words, 2000)}`);
}

/** Git's output as it comes. Throws at the end if git failed. */
export async function* gitStream(cwd: string, args: readonly string[], options: GitOptions = {}) {
  const { child, failure } = startGit(cwd, args, options);
  const chunks: AsyncIterable<Buffer> = child.stdout;
  try {
    yield* chunks;
  } catch (error) {
    throw (await failure) ?? error;
  }
  const error = await failure;
  if (error) throw error;
}

/** A stream's whole lines, as they come. Of one that is longer than `mostChars`, some may be left out. */
export async function* linesOf(chunks: AsyncIterable<Buffer>, encoding: BufferEncoding, mostChars?: number) {
  const decoder = new StringDecoder(encoding);
  let unfinished = "";
  for await (const chunk of chunks) {
    const lines = decoder.write(chunk).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = (lines.pop() ?? "").slice(0, mostChars);
    yield lines;
  }
}

export async function gitBytes(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of gitStream(cwd, args, options)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** Git's output without its final newline. A failure throws with git's own words. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(cwd, args, options)).toString().replace(/\n$/, "");
}

/** Like `git`, but null when git exits non-zero. */
export function tryGit(cwd: string, args: readonly string[], options?: GitOptions): Promise<string | null> {
  return nullOn(GitError, git(cwd, args, options));
}

/** Like `tryGit`, for a short answer that code which cannot wait has need of. */
export function tryGitSync(cwd: string, args: readonly string[]): string | null {
  const [words, options] = launchOf(cwd, args, {});
  const { error, signal, status, stdout } = spawnSync("git", words, {
    ...options,
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (error || signal) throw failureOf(cwd, args, error ? messageOf(error) : `it ended with ${signal}`, error);
  return status === 0 ? stdout.toString().replace(/\n$/, "") : null;
}
