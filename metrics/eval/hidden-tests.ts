import { cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { runProcess } from "../../lib/system/process/run-process.ts";
import { inScratchFolder } from "../scratch.ts";
import { hiddenTestFile, type Project, visibleFolder } from "./projects.ts";

const TIMEOUT_MS = 30_000;

/**
 * Runs the hidden tests and the original visible ones on a copy of the tree, and names those that pass. A test that
 * never reports, because the code does not load, hangs or exits, has not passed.
 */
export function passingTests(project: Project, tree: string): Promise<Set<string>> {
  return inScratchFolder(async (copy) => {
    cpSync(tree, copy, { recursive: true, filter: (path) => ![".git", ".code-improver"].includes(basename(path)) });
    const visible = join(visibleFolder(project), "test");
    for (const name of ["test", "hidden.test.js", "all.mjs"])
      rmSync(join(copy, name), { recursive: true, force: true });
    cpSync(visible, join(copy, "test"), { recursive: true });
    cpSync(hiddenTestFile(project), join(copy, "hidden.test.js"));
    const files = ["hidden.test.js", ...readdirSync(visible).map((name) => `test/${name}`)];
    writeFileSync(join(copy, "all.mjs"), files.map((file) => `import "./${file}";\n`).join(""));

    const { stdout } = await runProcess({
      command: [process.execPath, "--test-reporter=tap", "all.mjs"],
      cwd: copy,
      timeoutMs: TIMEOUT_MS,
      maxOutputBytes: 1_000_000,
    });
    return new Set([...stdout.matchAll(/^ok \d+ - (.+?)\r?$/gm)].map(([, name = ""]) => name));
  });
}
