import { homedir, tmpdir } from "node:os";
import { join, resolve, sep } from "node:path";
import * as z from "zod";
import { tryJson } from "../../text.ts";
import type { AgentCall } from "../types.ts";
import { CLAUDE_CODE } from "./claude-args.ts";
import { eventsLike, runClient } from "./client-process.ts";

const LISTING_TIMEOUT_MS = 30_000;

const pluginEntry = z.object({ id: z.string(), installPath: z.string(), readFromFolder: z.string().optional() });

/**
 * Rules that let an agent or a skill read the files that come with it. They lie outside the tree, where Claude Code
 * would ask first, and no one is there to answer.
 */
export async function referenceRules(name: string, call: AgentCall): Promise<string[]> {
  const { signal, onSpawn } = call;
  const timeoutMs = Math.min(call.timeoutMs, LISTING_TIMEOUT_MS);
  const run = await runClient(CLAUDE_CODE, ["plugin", "list", "--json"], { cwd: tmpdir(), signal, onSpawn, timeoutMs });
  const prefix = name.includes(":") ? `${name.split(":")[0]}@` : "";
  const installed = eventsLike(pluginEntry, [tryJson(run.stdout)].flat())
    .filter(({ id }) => id.startsWith(prefix))
    .map((plugin) => plugin.readFromFolder ?? plugin.installPath);
  const personalSkills = join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "skills");
  return [...call.pluginDirs, ...installed, personalSkills].map(readRule);
}

/** A rule is a gitignore pattern in which `//` is the root, and a Windows drive is a folder in it. */
function readRule(folder: string): string {
  const path = resolve(folder)
    .replaceAll(sep, "/")
    .replace(/^([A-Z]):/i, (_match, drive: string) => `/${drive.toLowerCase()}`);
  return `Read(/${path.replace(/[*?[\]]/g, "\\$&")}/**)`;
}
