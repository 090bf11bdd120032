import { InputError, messageOf } from "../../errors.ts";
import { GitError, git, tryGit } from "../../system/git/git.ts";
import { oneLine } from "../../text.ts";
import type { Range } from "./change.ts";
import type { PullRequest } from "./pull-request.ts";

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

/** Brings a pull request's commits into the repository, and moves none of its refs. */
export async function fetchPullRequest(root: string, pull: PullRequest): Promise<Range & { head: string }> {
  const { number, headRefOid: head } = pull;
  const remote = await remoteOf(root, pull);
  try {
    const base = pull.baseRefOid ?? (await tipOf(root, remote, pull.baseRefName));
    await git(root, [...FETCH, "--", remote, `refs/pull/${number}/head`, base], { timeoutMs: FETCH_TIMEOUT_MS });
    if ((await tryGit(root, ["cat-file", "-e", `${head}^{commit}`])) === null)
      throw new InputError(`Pull request #${number} changed while it was fetched from ${remote}.`, "Run again.");
    const mergeBase = await tryGit(root, ["merge-base", base, head]);
    if (mergeBase) return { base, mergeBase, head };
    throw new InputError(
      `Pull request #${number} and ${pull.baseRefName} have no merge base here.`,
      "In a shallow clone, run `git fetch --unshallow` or check out with fetch-depth: 0.",
    );
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new InputError(
      `Pull request #${number} could not be fetched (${oneLine(messageOf(error))}).`,
      `Make sure that \`git fetch ${remote}\` works here; \`gh auth setup-git\` gives git your login.`,
    );
  }
}

async function tipOf(root: string, remote: string, branch: string): Promise<string> {
  const args = ["ls-remote", "--exit-code", "--", remote, `refs/heads/${branch}`];
  return (await git(root, args, { timeoutMs: FETCH_TIMEOUT_MS })).split("\t")[0] ?? "";
}

/** A remote carries the user's way of logging in, so one for the same repository is better than its URL. */
async function remoteOf(root: string, { url }: PullRequest): Promise<string> {
  const { origin, hostname, pathname } = new URL(url);
  const name = pathname.split("/").slice(1, 3).join("/");
  const listing = (await tryGit(root, ["config", "--get-regexp", "^remote\\..*\\.url$"])) ?? "";
  const remotes = [...listing.matchAll(/^remote\.(.+?)\.url (.*)$/gm)].map(([, remote, address = ""]) => ({
    remote,
    address: address.toLowerCase().replace(/(\.git)?\/?$/, ""),
  }));
  const same = remotes.find(({ address }) => address.split(/[/:]/).slice(-2).join("/") === name.toLowerCase());
  const mirror = remotes.find(({ remote, address }) => remote === "origin" && !address.includes(hostname));
  return (same ?? mirror)?.remote ?? `${origin}/${name}.git`;
}
