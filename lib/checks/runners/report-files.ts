import { readdir, readFile, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { LONGEST_DOCUMENT, readJunit } from "./junit.ts";
import { TapReader } from "./tap.ts";
import type { Report } from "./types.ts";

const DEEPEST = 6;
const NOT_SEARCHED = /^(\..*|node_modules|vendor|site-packages|src|debug|release|(test-)?classes|fixtures|testdata)$/;
const USUAL_REPORT = /([\\/]((surefire|failsafe|test)-reports|test-results)[\\/].*|[\\/]junit[^\\/]*)\.xml$/i;

/** Call before a check runs. The function it gives reads the reports written since, in `named` or a usual place. */
export async function watchReportFiles(root: string, named?: string | null): Promise<() => Promise<Report[]>> {
  const stamps = async () => {
    const usual = (await filesIn(root, DEEPEST)).filter((file) => USUAL_REPORT.test(file.slice(root.length)));
    const inNamed = named ? await filesIn(resolve(root, named), 2) : [];
    const own = named ? [resolve(root, named), ...inNamed.filter((file) => /\.(xml|tap)$/i.test(file))] : [];
    const found = new Map<string, { at: number; size: number }>();
    for (const file of [...usual, ...own].sort()) {
      const stats = await stat(file).catch(() => null);
      if (stats?.isFile()) found.set(file, { at: stats.mtimeMs, size: stats.size });
    }
    return found;
  };
  const before = await stamps();
  return async () => {
    const reports: Report[] = [];
    for (const [file, { at, size }] of await stamps()) {
      if (before.get(file)?.at === at && before.get(file)?.size === size) continue;
      if (size > LONGEST_DOCUMENT) reports.push({ runner: "junit", at, results: [], complete: false });
      else reports.push(...reportsIn(new TextDecoder().decode(await readFile(file).catch(() => undefined)), at));
    }
    return reports;
  };
}

function reportsIn(text: string, at: number): Report[] {
  if (/^\s*</.test(text)) return text.includes("<testsuite") ? [readJunit(text.trim(), at)] : [];
  const tap = new TapReader();
  for (const line of text.split(/\r?\n/)) tap.line(line);
  return tap.reports().map((report) => ({ ...report, at }));
}

async function filesIn(folder: string, depth: number): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const inner = entries.map((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return [path];
    return depth > 0 && !NOT_SEARCHED.test(entry.name) ? filesIn(path, depth - 1) : [];
  });
  return (await Promise.all(inner)).flat();
}
