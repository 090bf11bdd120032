import { isAbsolute, relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import type { Result, Status, TestResult } from "./types.ts";

const LONGEST_MESSAGE = 400;
/** When a check runs one test twice, the later of these counts. */
const PRECEDENCE: Status[] = ["skipped", "passed", "did-not-load", "failed"];

/** The path from the root, or null outside it. */
export function fromRoot(root: string, path: string): string | null {
  const inner = relative(root, resolve(root, path));
  return isAbsolute(inner) || inner.split(sep)[0] === ".." ? null : inner.replaceAll(sep, "/") || ".";
}

/** Names the results of one invocation alike on every run and in every copy. */
export function identify(runner: TestResult["runner"], results: readonly Result[], root: string): TestResult[] {
  const rootUrl = `${pathToFileURL(root).href}/`;
  const portable = (text: string) =>
    text
      .replaceAll(rootUrl, "")
      .replaceAll(root + sep, "")
      .replaceAll(root, ".");
  const seen = new Map<string, number>();
  return results.map(({ status, message = "", outside, variant, ...place }) => {
    const file = place.file === null ? null : fromRoot(root, place.file);
    const path = place.path.map(portable);
    const name = `${runner}${variant ? ` (${variant})` : ""}: ${[file ?? [], path].flat().join(" > ")}`;
    // A second test of the same name must not hide behind the first.
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    const short = portable(stripVTControlCharacters(message))
      .replace(/\n\s+at .*/g, "")
      .trim();
    return {
      id: count === 1 ? name : `${name} #${count}`,
      runner,
      file,
      path,
      status,
      message: status === "passed" || status === "skipped" ? null : short.slice(0, LONGEST_MESSAGE),
      isTest: !outside && status !== "did-not-load",
    };
  });
}

/** For people, and for the known failures. */
export function nameOf({ id, runner }: Pick<TestResult, "id" | "runner">): string {
  return id.slice(runner.length).replace(/^:? /, "");
}

export function isBelow(test: TestResult, parent: TestResult): boolean {
  return (
    test.file === parent.file &&
    test.path.length > parent.path.length &&
    parent.path.every((name, index) => test.path[index] === name)
  );
}

/** One result for each id. */
export function merge(tests: readonly TestResult[]): TestResult[] {
  const byId = new Map<string, TestResult>();
  for (const test of tests) {
    const known = byId.get(test.id);
    if (!known || PRECEDENCE.indexOf(test.status) > PRECEDENCE.indexOf(known.status)) byId.set(test.id, test);
  }
  return [...byId.values()];
}
