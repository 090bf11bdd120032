import { posix } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";

/** A manifest holds dependencies, which an honest fix may change, beside settings for tests and for linters. */
export type Purpose = "tests" | "lint";

const JSON_KEYS: Record<Purpose, RegExp> = {
  tests: /^(scripts|jest|mocha|ava|tap|c8|nyc|vitest|workspaces)$/,
  lint: /^(eslintConfig|eslintIgnore|xo|standard|prettier|stylelint)$/,
};
const SECTIONS: Record<Purpose, RegExp> = {
  tests: /^\[+(tool[.:])?(pytest|coverage|tox|testenv|poe|hatch\.envs|pdm\.scripts|test|profile\.test)\b/,
  lint: /^\[+(tool[.:]|workspace\.)?(ruff|mypy|pyright|pylint|flake8|pycodestyle|pydocstyle|black|isort|bandit|lints)\b/,
};
const jsonObject = z.record(z.string(), z.unknown()).catch({});
const scriptsSchema = z.object({ scripts: z.record(z.string(), z.string()) });

export function isManifest(path: string): boolean {
  return /(^|\/)(package\.json|pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml)$/.test(path);
}

export function scriptsOf(manifest: string): Map<string, string> {
  return new Map(Object.entries(scriptsSchema.safeParse(parse(manifest)).data?.scripts ?? {}));
}

/** What a manifest offers to the package's users. Its other settings name test folders too. */
export function entryPointsIn(path: string, text: string): string {
  return isJson(path)
    ? JSON.stringify(entriesOf(text).filter(([key]) => /^(main|module|browser|exports|bin)$/.test(key)))
    : sectionsOf(text)
        .filter((section) => /^\[.*(scripts|entry.points|plugins)/.test(section))
        .join("\n");
}

/** The lines that serve the purpose, written so that their layout makes no difference. */
export function settingsIn(path: string, text: string, purpose: Purpose): string[] {
  const lines = isJson(path)
    ? entriesOf(text)
        .filter(([key]) => JSON_KEYS[purpose].test(key))
        .flatMap(([key, value]) => `"${key}": ${JSON.stringify(value, null, 1)}`.split("\n"))
    : sectionsOf(text)
        .filter((section) => SECTIONS[purpose].test(section))
        .flatMap((section) => section.split("\n"));
  return lines.map((line) => line.trim().replace(/,$/, "")).filter((line) => line !== "" && !line.startsWith("#"));
}

/** The manifest as it is now, but with the settings that it had. */
export function withOldSettings(path: string, now: string, old: string, purposes: readonly Purpose[]): string {
  if (isJson(path)) {
    const isSetting = ([key]: [string, unknown]) => purposes.some((purpose) => JSON_KEYS[purpose].test(key));
    const entries = [...entriesOf(now).filter((entry) => !isSetting(entry)), ...entriesOf(old).filter(isSetting)];
    return `${JSON.stringify(Object.fromEntries(entries), null, /^[ \t]+/m.exec(now)?.[0] ?? 2)}\n`;
  }
  const isSetting = (section: string) => purposes.some((purpose) => SECTIONS[purpose].test(section));
  return [...sectionsOf(now).filter((section) => !isSetting(section)), ...sectionsOf(old).filter(isSetting)].join("\n");
}

function isJson(path: string): boolean {
  return posix.extname(path) === ".json";
}

function entriesOf(text: string): [string, unknown][] {
  return Object.entries(jsonObject.parse(parse(text)));
}

function sectionsOf(text: string): string[] {
  return text.split(/^[ \t]*(?=\[+[\w.:"' -]+[^\n,]*\]+\s*(?:#.*)?$)/m);
}
