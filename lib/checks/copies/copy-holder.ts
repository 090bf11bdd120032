import { chmod, lstat, mkdtemp, readdir, realpath, rm } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathWithin } from "../../system/files.ts";
import { isAlive } from "../../system/process/identity.ts";

const PREFIX = "code-improver-copy-";
const HOLDER = new RegExp(`^${PREFIX}(\\d+)-\\w{6}$`);

/** A new private folder outside the user's tree. Those of processes that were killed are cleared away first. */
export async function makeHolder(root: string): Promise<string> {
  const parent = await folderOutside(root);
  for (const name of await readdir(parent).catch(() => [])) {
    const pid = HOLDER.exec(name)?.[1];
    if (pid === undefined || isAlive({ pid: Number(pid), started: null })) continue;
    // It may be another user's, and not ours to remove.
    await removeHolder(join(parent, name)).catch(() => {});
  }
  return mkdtemp(join(parent, `${PREFIX}${process.pid}-`));
}

export async function removeHolder(holder: string): Promise<void> {
  const remove = () => rm(holder, { recursive: true, force: true, maxRetries: 5 });
  // Tests leave read-only folders behind.
  await remove().catch(() => makeWritable(holder).then(remove));
}

async function makeWritable(path: string): Promise<void> {
  if (!(await lstat(path)).isDirectory()) return;
  await chmod(path, 0o700);
  for (const name of await readdir(path)) await makeWritable(join(path, name));
}

async function folderOutside(root: string): Promise<string> {
  const temporary = await realpath(tmpdir());
  if (pathWithin(root, temporary) === null) return temporary;
  return pathWithin(root, homedir()) === null ? homedir() : dirname(root);
}
