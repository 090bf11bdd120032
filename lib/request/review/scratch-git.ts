import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { git, gitStream } from "../../system/git/git.ts";
import type { Repository } from "../../system/snapshots/types.ts";

/** Git at a repository's root, with an index of its own and its new objects kept out of the user's store. */
export interface ScratchGit {
  root: string;
  run(args: readonly string[], input?: Buffer): Promise<string>;
  stream(args: readonly string[]): AsyncIterable<Buffer>;
}

// A split index would leave its shared half in the user's git directory.
const SETTINGS = ["core.splitIndex=false", "core.sparseCheckout=false", "core.quotePath=false", "core.safecrlf=false"];

export async function withScratchGit<Value>(
  { root, commonDir }: Repository,
  work: (scratch: ScratchGit) => Promise<Value>,
): Promise<Value> {
  const folder = await mkdtemp(join(tmpdir(), "code-improver-diff-"));
  try {
    const env = { GIT_INDEX_FILE: join(folder, "index"), GIT_OBJECT_DIRECTORY: join(folder, "objects") };
    await mkdir(join(folder, "objects", "info"), { recursive: true });
    await writeFile(join(folder, "objects", "info", "alternates"), `${join(commonDir, "objects")}\n`);
    return await work({
      root,
      run: (args, input) => git(root, args, { settings: SETTINGS, env, input }),
      stream: (args) => gitStream(root, args, { settings: SETTINGS, env }),
    });
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
