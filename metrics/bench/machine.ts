import { writeFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg, totalmem } from "node:os";
import { join } from "node:path";
import { git } from "../../lib/system/git/git.ts";

/** Leaves nothing of the user's in the environment: NODE_OPTIONS or a git setting would move a yardstick. */
export function isolate(home: string): void {
  const kept = /^(PATH|SystemRoot|ComSpec|PATHEXT)$/i;
  for (const name of Object.keys(process.env)) if (!kept.test(name)) delete process.env[name];
  writeFileSync(join(home, ".gitconfig"), "");
  Object.assign(process.env, { HOME: home, USERPROFILE: home, TMPDIR: home, TEMP: home, GIT_CONFIG_NOSYSTEM: "1" });
}

export async function hardware(): Promise<string> {
  const processor = `${availableParallelism()} cores of ${cpus()[0]?.model.trim() ?? process.arch}`;
  const tools = `Node ${process.versions.node}, ${(await git(process.cwd(), ["--version"])).replace(" version", "")}`;
  return `${processor}, ${Math.round(totalmem() / 2 ** 30)} GB, ${process.platform}, ${tools}`;
}

export function load(): string {
  return (loadavg()[0] ?? 0).toFixed(1);
}
