import { readdir, readFile, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { decodeFile } from "../system/decode.ts";
import { readJunit } from "./junit.ts";
import { readTap } from "./tap.ts";

/** The failing tests in these reports, named alike on every run and in every copy; null unless that is all of them. */
export function failingTests(texts: readonly string[], root: string): string[] | null {
  const reports = texts.map((text) => readJunit(text) ?? readTap(text));
  if (reports.length === 0 || !reports.every((report) => report?.complete)) return null;
  const rootUrl = `${pathToFileURL(root).href}/`;
  const seen = new Map<string, number>();
  return reports
    .flatMap((report) => report?.failures ?? [])
    .map((parts) => {
      const name = parts.join(" > ").replaceAll(rootUrl, "").replaceAll(`${root}${sep}`, "");
      // A second test of the same name must not hide behind the first.
      const count = (seen.get(name) ?? 0) + 1;
      seen.set(name, count);
      return count === 1 ? name : `${name} (${count})`;
    });
}

/** Call before a check runs. The function it gives reads only the reports that were written since. */
export async function watchReports(path: string): Promise<() => Promise<string[]>> {
  const before = await stampsOf(path);
  return async () => {
    const fresh = [...(await stampsOf(path))].filter(([file, stamp]) => before.get(file) !== stamp);
    return Promise.all(fresh.map(([file]) => readFile(file).then(decodeFile, () => "")));
  };
}

/** Maven and Gradle write a folder of reports. */
async function stampsOf(path: string): Promise<Map<string, string>> {
  const names = await readdir(path).catch(() => null);
  const files = names?.filter((name) => /\.(xml|tap)$/i.test(name)).map((name) => join(path, name)) ?? [path];
  const stamps = new Map<string, string>();
  for (const file of files.sort()) {
    const stats = await stat(file, { bigint: true }).catch(() => null);
    if (stats?.isFile()) stamps.set(file, `${stats.mtimeNs} ${stats.size}`);
  }
  return stamps;
}
