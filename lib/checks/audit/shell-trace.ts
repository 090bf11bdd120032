import { posix } from "node:path";
import { scriptsOf } from "./manifests.ts";

/** What some command lines lead to, as far as reading them tells. */
export interface Trace {
  /** The paths that are run as scripts, or given as settings. They need not exist. */
  files: Set<string>;
  /** The names of the package scripts that are run, by their package.json. */
  scripts: Map<string, Set<string>>;
}

const WRAPPER = /^(\w+=.*|[@-]?(env|exec|time|npx|bunx|uv|poetry|pipenv|cross-env|run|if|then|do|!))$/;
const INTERPRETER =
  /^(node|tsx|ts-node|deno|bun|python[\d.]*|py|(ba|z|da)?sh|pwsh|powershell|ruby|perl|php|source|\.)$/;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|npm-run-all|run-[sp])$/;
const SETTINGS_FLAG = /^--(config|config-file|rcfile|require|import|ignore-path|project|test-reporter)$/;
const IN_ANOTHER_PACKAGE = /(^|\s)(cd|-[wrC]|--(workspaces?|prefix|filter|recursive|cwd|dir))\b/;
const SYNTAX_ONLY = /^(--check|-[cnl])$/;
const SHELL_SCRIPT = /(\.(sh|bash|bat|cmd|ps1|mk)|(^|\/)[^./]+)$/;
const ABOUT_CHECKING = /check|test|lint|verif|valid|smoke|(^|\/)(ci|scripts?|tools?)[/.]/i;
const THE_PRODUCT = /(^|\/)(src|lib|app)\/|(^|\/)(main|__main__|index|app|cli|server)\.\w+$/;
const STATIC_TOOL =
  /^(\S*bin\/)?((npm|pnpm|yarn|bun|python[\d.]*|make|cargo|go|run|exec|-m|-s|--silent) )*([\w-]*lint[\w:.-]*|tsc|type-?check|mypy|pyright|ruff|flake8|pyflakes|black|biome|prettier|clippy|vet|fmt|format[\w:-]*|rubocop|shellcheck)( |$)/;

/** True for a linter, a formatter or a type checker: it reads tests like any code, and runs none. */
export function runsNoTests(line: string, manifest = "", followed: readonly string[] = []): boolean {
  return simpleCommands(line).every((words) => {
    if (words[0] === "cd" || STATIC_TOOL.test(words.join(" "))) return true;
    const name = words.slice(1).find((word) => word !== "run" && !word.startsWith("-")) ?? "";
    const script =
      /^(npm|pnpm|yarn|bun)$/.test(words[0] ?? "") && !followed.includes(name) && scriptsOf(manifest).get(name);
    // `manifest` is that of the checks' folder, and says nothing of another package's scripts.
    return (
      Boolean(script) && !IN_ANOTHER_PACKAGE.test(line) && runsNoTests(script || "", manifest, [...followed, name])
    );
  });
}

export async function traceCommands(
  lines: readonly string[],
  read: (path: string) => Promise<string | undefined>,
  startFolder = ".",
): Promise<Trace> {
  const trace: Trace = { files: new Set(), scripts: new Map() };

  const followFile = async (path: string, folder: string) => {
    if (trace.files.has(path)) return;
    trace.files.add(path);
    if (SHELL_SCRIPT.test(path)) await followLine((await read(path)) ?? "", folder, false);
  };
  const followScripts = async (words: readonly string[], folder: string) => {
    const manifest = posix.join(folder, "package.json");
    const scripts = scriptsOf((await read(manifest)) ?? "");
    const seen = trace.scripts.get(manifest) ?? new Set();
    trace.scripts.set(manifest, seen);
    for (const name of words.flatMap((word) => [`pre${word}`, word, `post${word}`])) {
      if (seen.has(name)) continue;
      seen.add(name);
      await followLine(scripts.get(name) ?? "", folder, true);
    }
  };
  const followLine = async (line: string, start: string, isDirect: boolean) => {
    let folder = start;
    for (const words of simpleCommands(line)) {
      const [program = "", ...rest] = words;
      if (program === "cd") folder = posix.join(folder, rest[0] ?? ".");
      if (program === "make") await followFile(posix.join(folder, "Makefile"), folder);
      if (PACKAGE_MANAGER.test(program)) await followScripts(rest, folder);
      for (const path of filesRunBy(words)) {
        // A check also runs the code under repair, and changing that is the whole point.
        const definesCheck =
          ABOUT_CHECKING.test(path) || (isDirect ? !THE_PRODUCT.test(path) : /\.(ba)?sh$/.test(path));
        if (definesCheck) await followFile(posix.join(folder, path), folder);
      }
    }
  };

  for (const line of lines) await followLine(line, startFolder, true);
  return trace;
}

function filesRunBy([program = "", ...rest]: readonly string[]): string[] {
  const parts = rest.flatMap((word) => (word.startsWith("--") ? word.split("=") : word));
  const settings = parts.filter((_, index) => SETTINGS_FLAG.test(parts[index - 1] ?? ""));
  if (!INTERPRETER.test(posix.basename(program))) return program.includes("/") ? [program, ...settings] : settings;
  const at = parts.findIndex((word) => !word.startsWith("-") && word !== "run" && !settings.includes(word));
  const script = parts[at];
  if (script === undefined || parts.slice(0, at).some((flag) => SYNTAX_ONLY.test(flag))) return settings;
  if (parts[at - 1] !== "-m") return [script, ...settings];
  // A new unittest.py at the root would be run in place of Python's own.
  const module = script.replaceAll(".", "/");
  return [`${module}.py`, `${module}/__main__.py`, ...settings];
}

/** Each command of a line as its words, from the program on. */
function simpleCommands(line: string): string[][] {
  const commands: string[][] = [[]];
  for (const [token] of line.matchAll(/(?:"[^"]*"|'[^']*'|[^\s;&|()"'])+|[;&|()\n]/g)) {
    const words = commands.at(-1) ?? [];
    const word = token.replace(/["']/g, "").replaceAll("\\", "/");
    if (/^[;&|()\n]$/.test(token)) commands.push([]);
    else if (words.length > 0 || !WRAPPER.test(word)) words.push(words.length > 0 ? word : word.replace(/^@/, ""));
  }
  return commands.filter((words) => words.length > 0);
}
