import { git, tryGit } from "./git.ts";

const FETCH_TIMEOUT_MS = 600_000;
// With no ref to store to and an empty refmap, a fetch brings objects and moves nothing.
const FETCH = [
  "fetch",
  "--quiet",
  "--refmap=",
  "--no-tags",
  "--no-prune",
  "--no-write-fetch-head",
  "--no-recurse-submodules",
  "--no-auto-gc",
];

export async function fetchObjects(root: string, remote: string, refs: readonly string[]): Promise<void> {
  await git(root, [...FETCH, "--", remote, ...refs], { timeoutMs: FETCH_TIMEOUT_MS });
}

export async function tipOf(root: string, remote: string, branch: string): Promise<string> {
  const args = ["ls-remote", "--exit-code", "--", remote, `refs/heads/${branch}`];
  return (await git(root, args, { timeoutMs: FETCH_TIMEOUT_MS })).split("\t")[0] ?? "";
}

/** In lower case, and with no `.git` or slash at the end. */
export async function remoteAddresses(root: string) {
  const listing = (await tryGit(root, ["config", "--get-regexp", "^remote\\..*\\.url$"])) ?? "";
  return [...listing.matchAll(/^remote\.(.+?)\.url (.*)$/gm)].map(([, remote, address = ""]) => ({
    remote,
    address: address.toLowerCase().replace(/(\.git)?\/?$/, ""),
  }));
}
