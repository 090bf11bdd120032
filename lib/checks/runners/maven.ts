import type { Report } from "./types.ts";

/** Reads from Maven's errors, which even -q prints, what its reports leave out. */
export class MavenReader {
  readonly #report: Report = { runner: "junit", at: 0, results: [], complete: true };

  line(line: string): void {
    if (!line.startsWith("[ERROR]")) return;
    const [, file, message] = /^\[ERROR\] (.+\.java):\[\d+,\d+\] (.*)/.exec(line) ?? [];
    if (file && !this.#report.results.some((result) => result.file === file)) {
      this.#report.results.push({ file, path: [], status: "did-not-load", message });
    }
    // A crashed JVM writes no report, and neither do the modules after one that failed.
    if (file || /The forked VM terminated|timeout .*in the fork|mvn <\w+> -rf /.test(line))
      this.#report.complete = false;
  }

  reports(): Report[] {
    return this.#report.complete ? [] : [this.#report];
  }
}
