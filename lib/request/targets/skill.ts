import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, posix, resolve } from "node:path";
import * as z from "zod";
import { matchName } from "../../agents/names.ts";
import { folderGlob } from "../../engine/state/scope.ts";
import { InputError } from "../../errors.ts";
import { pathWithin, readIfPresent } from "../../system/files.ts";
import { visibleFiles } from "../../system/git/listings.ts";
import { findRepository } from "../../system/git/repository.ts";
import { enclosingPlugin, pluginManifest } from "../../system/plugin-manifest.ts";
import { cleanText, listSome, tryJson } from "../../text.ts";

const REVIEWER = "agent:plugin-dev:skill-reviewer";
const SKILL_FILE = /^skill\.md$/i;
const NOT_SEARCHED = new Set([".git", ".code-improver", "node_modules"]);
const DEEPEST = 6;

/** The loop's arguments for one skill. */
export interface SkillTarget {
  target: string;
  scope: string[];
  reviewer: string;
}

/** The skill at a path, or those of the project that bear a name. Never empty. */
export async function findSkills(cwd: string, wanted: string): Promise<SkillTarget[]> {
  const folder = skillAt(cwd, wanted);
  const repository = await findRepository(folder ?? cwd);
  const here = realpathSync(cwd);
  const root = repository?.root ?? (folder && pathWithin(here, folder) === null ? folder : here);
  if (folder) return [targetFor(root, pathWithin(root, folder) ?? ".")];

  const folders = repository ? await listedByGit(root) : foundByWalking(root, ".", DEEPEST);
  const skills = folders.map((path) => ({ path, names: namesOf(root, path) }));
  const matches = skills.filter(({ names }) => matchName(wanted, names).length > 0);
  if (matches.length > 0) return matches.map(({ path }) => targetFor(root, path));
  const known = skills.map(({ names }) => names[0] ?? "");
  throw new InputError(
    `No skill in ${root} is named ${JSON.stringify(wanted)}, and no SKILL.md is at that path.`,
    known.length > 0 ? `The skills here are: ${listSome(known, 30)}.` : "Start in the project that holds the skill.",
  );
}

function skillAt(cwd: string, given: string): string | null {
  const path = resolve(
    cwd,
    given
      .trim()
      .replaceAll("\\", "/")
      .replace(/^~(?=\/|$)/, homedir()),
  );
  if (given.trim() === "" || !existsSync(path)) return null;
  if (!statSync(path).isDirectory()) return SKILL_FILE.test(basename(path)) ? realpathSync(dirname(path)) : null;
  return skillFileIn(path) ? realpathSync(path) : null;
}

function skillFileIn(folder: string): string | undefined {
  return existsSync(folder) ? readdirSync(folder).find((name) => SKILL_FILE.test(name)) : undefined;
}

async function listedByGit(root: string): Promise<string[]> {
  const files = (await visibleFiles(root)).filter((path) => SKILL_FILE.test(posix.basename(path)));
  return [...new Set(files.map(posix.dirname))].filter((folder) => skillFileIn(join(root, folder))).sort();
}

function foundByWalking(root: string, folder: string, depth: number): string[] {
  const below = readdirSync(join(root, folder), { withFileTypes: true })
    .filter((entry) => depth > 0 && entry.isDirectory() && !NOT_SEARCHED.has(entry.name))
    .flatMap(({ name }) => foundByWalking(root, posix.join(folder, name), depth - 1));
  return skillFileIn(join(root, folder)) ? [folder, ...below] : below;
}

/** By its folder and by its front matter, each with its plugin's prefix. */
function namesOf(root: string, folder: string): string[] {
  const textOf = (...path: string[]) => cleanText(readIfPresent(join(root, ...path)) ?? "");
  const frontMatter = /^---\n(.*?)\n---/s.exec(textOf(folder, skillFileIn(join(root, folder)) ?? ""))?.[1] ?? "";
  const declared = /^name:[ \t]*["']?([^"'#\n]+)/m.exec(frontMatter)?.[1]?.trim();
  const plugin = enclosingPlugin(root, folder);
  const manifest = plugin && z.object({ name: z.string() }).safeParse(tryJson(textOf(pluginManifest(plugin)))).data;
  return [basename(join(root, folder)), ...(declared ? [declared] : [])].map((name) =>
    manifest ? `${manifest.name}:${name}` : name,
  );
}

function targetFor(root: string, folder: string): SkillTarget {
  return {
    target: join(root, folder),
    scope: [folderGlob(enclosingPlugin(root, folder) ?? folder)],
    reviewer: REVIEWER,
  };
}
