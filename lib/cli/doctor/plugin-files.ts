import { join, posix } from "node:path";
import { statOf, textOf } from "../../system/disk.ts";
import { listSome, plural, tryJson } from "../../text.ts";
import { type Check, failed, ok } from "./check.ts";

const NAME = "Plugin files";

const AGENTS = ["fixer", "relay", "reviewer", "skill-runner"];
const SKILLS = [
  "cancel",
  "code-improver",
  "doctor",
  "plan",
  "pr-improver",
  "review",
  "rollback",
  "skill-improver",
  "status",
];
const PROBES = [
  "shim.sh",
  "plain-node.sh",
  "vitest-loader.mjs",
  ...["preload", "jest-reporter", "go", "cargo", "libtest"].map((name) => `${name}.cjs`),
  ...["journal", "pytest", "unittest"].map((name) => `python/code_improver_${name}.py`),
  "python/sitecustomize.py",
];

/** What is found by its place alone. Everything else is named by one of these. */
const FOUND_BY_PLACE = [
  ".claude-plugin/plugin.json",
  "dist/cli.js",
  "dist/package.json",
  "dist/worker.js",
  "hooks/hooks.json",
  "skills/code-improver/loop.md",
  "workflows/improve.js",
  ...PROBES.map((name) => `dist/probes/${name}`),
  ...AGENTS.map((name) => `agents/${name}.md`),
  ...SKILLS.map((name) => `skills/${name}/SKILL.md`),
];

const FROM_PLUGIN_ROOT = /CLAUDE_PLUGIN_ROOT(?::-\S*?\.\.)?\}\/([\w./-]+\.\w+)/g;
const BUNDLED_IMPORT = /(?:from|import)\s*\(?"(\.\.?\/[\w./-]+\.js)"/g;

/** One line when the plugin is whole, and one for each kind of damage otherwise. */
export function checkPluginFiles(root: string): Check[] {
  const files = new Set(FOUND_BY_PLACE);
  const faults = new Map<string, string[]>();
  for (const file of files) {
    const text = textOf(join(root, file));
    const fault = faultOf(file, text, statOf(join(root, file)) !== undefined);
    if (fault) faults.set(fault, [...(faults.get(fault) ?? []), file]);
    for (const named of namedBy(file, text)) files.add(named);
  }
  if (faults.size === 0) return [ok(NAME, `all ${plural(files.size, "file")} are in ${root}`)];
  return [...faults].map(([fault, paths]) =>
    failed(NAME, `${fault} in ${root}: ${listSome(paths)}. Install code-improver again.`),
  );
}

function namedBy(file: string, text: string): string[] {
  const named = (pattern: RegExp) => [...text.matchAll(pattern)].flatMap(([, path]) => path ?? []);
  if (!file.startsWith("dist/")) return named(FROM_PLUGIN_ROOT);
  return named(BUNDLED_IMPORT).map((path) => posix.join(posix.dirname(file), path));
}

function faultOf(file: string, text: string, exists: boolean): string | null {
  if (!exists) return "Missing";
  if (text === "") return "Empty or unreadable";
  // Claude Code refuses such a workflow, and a shell such a script.
  if (/^workflows\/|\.sh$/.test(file) && text.includes("\r")) return "Saved with CRLF line ends";
  return file.endsWith(".json") && tryJson(text) === undefined ? "Not valid JSON" : null;
}
