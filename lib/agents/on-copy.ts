import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse } from "yaml";
import type { FixReply } from "../engine/state/replies.ts";
import { matcherFor } from "../engine/state/scope.ts";
import { digestOf } from "../system/disk.ts";
import { visibleFiles } from "../system/git/listings.ts";
import { removeInside, statInside, writeInside } from "../system/inside.ts";
import { protectedBy } from "../system/snapshots/protect.ts";
import { STATE_FOLDER } from "../system/state-folder.ts";
import { cleanText } from "../text.ts";
import { isInstructionFile } from "./clients/protected-paths.ts";
import type { AgentCall, AgentOutcome } from "./types.ts";

/** The guard never looks into the state folder, so it sees only what is carried back. */
const COPIES = `${STATE_FOLDER}/copy`;
const copyOf = (path: string) => `${COPIES}/${path.replace(/(^|\/)\.(claude|agents|codex)\//i, "$1dot-$2/")}`;
const originalOf = (path: string) =>
  path.startsWith(`${COPIES}/`)
    ? path.slice(COPIES.length + 1).replace(/(^|\/)dot-(claude|agents|codex)\//i, "$1.$2/")
    : path;

/** Keys of a skill's or an agent's front matter that are settings, hooks or servers by another name. */
const CONFIGURING_KEYS = ["hooks", "mcpServers", "permissionMode"];

/**
 * Has an agent edit copies of the skills, agents and commands in its scope, and carries its edits back into the run's
 * worktree. Any other edit in the copy counts as denied.
 */
export async function callOnCopy(
  call: AgentCall,
  callClient: (call: AgentCall) => Promise<AgentOutcome>,
): Promise<AgentOutcome> {
  const { root, request } = call;
  const isProtected = protectedBy([]);
  const originals = (await visibleFiles(root))
    .filter(matcherFor(request.scope))
    .filter((path) => isInstructionFile(path) && !isProtected(path) && statInside(root, path)?.isFile());
  removeInside(root, COPIES);
  for (const path of originals) copyFile(root, path, copyOf(path));
  const given = new Map(originals.map((path) => [path, stateOf(root, copyOf(path))]));

  const prompt = `${request.prompt}\n\n${directionsTo(root)}`;
  const { reply, usage } = await callClient({ ...call, request: { ...request, prompt } });
  const refused = carryBack(root, given);
  removeInside(root, COPIES);
  if (reply.kind !== "fix") return { reply, usage };
  // A try at the original that was then made on the copy is no loss.
  const denied = [...(reply.denied ?? []).filter((path) => !isInstructionFile(path)).map(originalOf), ...refused];
  return { reply: { ...withRealPaths(reply), denied }, usage };
}

function withRealPaths(reply: FixReply): FixReply {
  const verdicts = reply.verdicts?.map((verdict) => ({
    ...verdict,
    pins: verdict.pins?.map(originalOf),
    files: verdict.files?.map(originalOf),
  }));
  return {
    ...reply,
    verdicts: verdicts ?? null,
    new_files: reply.new_files.map(originalOf),
    changed_tests: reply.changed_tests?.map((change) => ({ ...change, file: originalOf(change.file) })),
  };
}

function directionsTo(root: string): string {
  return (
    "## Edit the copy\n\nYour client protects its skills, agents and commands, so the user has asked you to edit a copy of " +
    `them, which they will get as a patch. It is in ${JSON.stringify(join(root, COPIES))}, where \`dot-\` stands for the ` +
    `dot of the client's folder: \`.claude/skills/x/SKILL.md\` is \`${copyOf(".claude/skills/x/SKILL.md")}\`. Edit, create ` +
    "and delete such files there, and all other files in their own place. In your text and your reply, use the real paths. " +
    `Settings, hooks and MCP servers cannot be changed this way, nor ${CONFIGURING_KEYS.join(", ")} in front matter: ` +
    "give a finding that needs that the verdict `needs-decision`."
  );
}

/** Gives the paths whose edits were left behind. */
function carryBack(root: string, given: ReadonlyMap<string, string>): string[] {
  const folder = join(root, COPIES);
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  const refused: string[] = [];
  for (const entry of entries.filter((one) => !one.isDirectory())) {
    const copy = relative(root, join(entry.parentPath, entry.name)).replaceAll(sep, "/");
    const path = originalOf(copy);
    if (given.get(path) === stateOf(root, copy)) continue;
    const mayGoBack =
      isInstructionFile(path) &&
      statInside(root, copy)?.isFile() &&
      isDeepStrictEqual(configurationIn(root, copy), configurationIn(root, path));
    if (mayGoBack) copyFile(root, copy, path);
    else refused.push(path);
  }
  for (const path of given.keys()) if (!statInside(root, copyOf(path))) removeInside(root, path);
  return refused;
}

function stateOf(root: string, path: string): string {
  const stats = statInside(root, path);
  return stats?.isFile() ? `${stats.mode} ${digestOf(readFileSync(join(root, path)))}` : "";
}

function copyFile(root: string, from: string, to: string): void {
  const mode = statInside(root, from)?.mode ?? 0o644;
  writeInside(root, join(root, to), readFileSync(join(root, from)));
  chmodSync(join(root, to), mode & 0o777);
}

function configurationIn(root: string, path: string): unknown[] {
  const text = statInside(root, path)?.isFile() ? cleanText(readFileSync(join(root, path), "utf8")) : "";
  const frontMatter = /^\s*---\s*\n(.*?)^---/ms.exec(text);
  const source = frontMatter?.index === 0 ? (frontMatter[1] ?? "") : "";
  try {
    const values = parse(source, { merge: true, logLevel: "error" });
    return CONFIGURING_KEYS.map((key) => values?.[key]);
  } catch {
    // A client reads more than YAML allows, so front matter that is none must stay as it is if it names such a key.
    return CONFIGURING_KEYS.map((key) => (source.includes(key) ? source : undefined));
  }
}
