import { extname } from "node:path";
import type { Checked } from "./run-check.ts";
import { nameOf } from "./runners/identity.ts";
import type { TestResult } from "./runners/types.ts";
import type { CheckContext } from "./types.ts";

export function knownFailuresOf({ settings, knownFailures }: CheckContext, command: string): readonly string[] {
  return settings.known_failures && Object.hasOwn(knownFailures, command) ? (knownFailures[command] ?? []) : [];
}

/** The result, passed if every failure has a name and is set aside. */
export function settingAside(result: Checked, known: readonly string[]): Checked {
  if (!result.failing?.length) return result;
  const names = new Set(result.seen.tests.map(nameOf));
  const setAside = new Set(known.map((name) => (names.has(name) ? name : ownNameOf(name, result.seen.tests))));
  return result.failing.every((name) => setAside.has(name)) ? { ...result, passed: true } : result;
}

/**
 * A ledger may name a test as a TAP or JUnit reporter spelt it: "pytest > tests.test_a > test_b (2)". That is the test
 * whose names it ends with, and which it has most in common with.
 */
function ownNameOf(reported: string, tests: readonly TestResult[]): string | undefined {
  const [, twinless = reported, twin = "1"] = /^(.*) \((\d+)\)$/s.exec(reported) ?? [];
  const spellings = (text: string) => {
    const words = wordsOf(text);
    const fitting = tests.filter(
      ({ file, path }) =>
        path.length > 0 &&
        !namesAnotherFile(text, file, path) &&
        words.endsWith(wordsOf(path.at(-1) ?? "")) &&
        path.every((name) => words.includes(wordsOf(name))),
    );
    const shared = ({ file, path }: TestResult) =>
      [...path, ...(file ?? "").split(/[/.]/)]
        .map(wordsOf)
        .filter((part) => words.includes(part))
        .join("").length;
    return fitting.sort((one, other) => shared(other) - shared(one));
  };
  const test = spellings(reported)[0] ?? spellings(twinless)[Number(twin) - 1];
  return test && nameOf(test);
}

/** A failure that is gone from one file must not excuse its namesake in another. */
function namesAnotherFile(reported: string, file: string | null, path: readonly string[]): boolean {
  const [first = ""] = reported.split(" > ");
  if (!file || first === path[0] || extname(first) === "" || extname(first) !== extname(file)) return false;
  // Either may start at a package, or at the root.
  const [one, other] = [`/${first.replaceAll("\\", "/")}`, `/${file}`];
  return !one.endsWith(other) && !other.endsWith(one);
}

export function wordsOf(text: string): string {
  return ` ${text.match(/[\p{L}\p{N}_]+/gu)?.join(" ") ?? text} `;
}
