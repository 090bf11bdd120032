import { readdirSync, readFileSync, statSync } from "node:fs";

/** The user's branch, index and files, byte for byte, to compare before and after a run. */
export function userState(repo) {
  const names = readdirSync(repo.root, { recursive: true }).filter(
    (name) => !/^\.(git|code-improver)(\/|$)/.test(name),
  );
  const files = [...names, ".git/HEAD", ".git/index", ".git/config"].filter((name) =>
    statSync(repo.path(name)).isFile(),
  );
  return {
    head: repo.git("rev-parse", "HEAD"),
    files: Object.fromEntries(files.map((name) => [name, readFileSync(repo.path(name)).toString("base64")])),
  };
}
