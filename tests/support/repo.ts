import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const projectRoot = join(import.meta.dirname, "..", "..");

/** A scratch folder with the given files. It goes when the test file ends. */
export function makeFolder(files = {}, prefix = "repo-") {
  const root = mkdtempSync(join(tmpdir(), prefix));
  const folder = {
    root,
    path: (name) => join(root, name),
    exists: (name) => existsSync(join(root, name)),
    read: (name) => readFileSync(join(root, name), "utf8"),
    /** A null content deletes the file. */
    write(more) {
      for (const [name, content] of Object.entries(more)) {
        const path = join(root, name);
        if (content === null) {
          rmSync(path, { recursive: true });
          continue;
        }
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, content);
      }
    },
    git: (...args) => execFileSync("git", args, { cwd: root, encoding: "utf8", stdio: "pipe" }).trim(),
    commit(more = {}, message = "Change") {
      folder.write(more);
      folder.git("add", "-A");
      folder.git("commit", "-q", "--allow-empty", "-m", message);
    },
  };
  folder.write(files);
  return folder;
}

/** A real repository on `main` with the given files committed. */
export function makeRepo(files = {}, prefix = "repo-") {
  const repo = makeFolder(files, prefix);
  repo.git("init", "-q", "--template=");
  repo.commit({}, "Start");
  return repo;
}
