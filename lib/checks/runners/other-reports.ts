import { basename } from "node:path";
import { identify } from "./identity.ts";
import type { Probed } from "./read-journals.ts";
import type { Invocation, Report } from "./types.ts";

/** The reports that come from no probed runner, as one invocation for each format. */
export function otherReports(reports: readonly Report[], probed: readonly Probed[], root: string): Invocation[] {
  const known = new Set(
    probed
      .flatMap(({ invocation }) => invocation.tests)
      .flatMap(({ file, path }) => (path.length > 0 ? [path.join(""), path.at(-1)] : [file, basename(file ?? "")]))
      .map(letters),
  );
  const isKnown = (name = "") =>
    [name, name.split(" > ").at(-1), basename(name)].some((each) => known.has(letters(each)));
  // A runner's own reporter repeats what its probe said, and what appears while it runs is its tests' doing.
  const others = reports.filter(({ results, at, isFragment }) => {
    if (isFragment && probed.length > 0) return false;
    const named = results.filter(({ outside }) => !outside);
    const repeats = probed.length > 0 && named.filter(({ path }) => isKnown(path.at(-1))).length * 2 >= named.length;
    return at === 0 || !(repeats || probed.some(({ from, to }) => from <= at && at <= to));
  });
  return (["tap", "junit"] as const).flatMap((runner) => {
    const own = others.filter((report) => report.runner === runner);
    if (own.length === 0) return [];
    const tests = identify(
      runner,
      own.flatMap(({ results }) => results),
      root,
    );
    return {
      runner,
      command: null,
      complete: own.every(({ complete }) => complete),
      isFragment: own.every(({ isFragment }) => isFragment),
      tests,
      setupFiles: [],
      scripts: [],
    };
  });
}

function letters(name: string | null | undefined): string {
  return name?.replace(/[^\p{L}\p{N}]/gu, "") ?? "";
}
