import { InputError, messageOf } from "../../errors.ts";
import { fetchObjects, remoteAddresses, tipOf } from "../../system/git/fetch.ts";
import { GitError } from "../../system/git/git.ts";
import { commitOf, mergeBaseOf } from "../../system/git/refs.ts";
import { oneLine } from "../../text.ts";
import type { Range } from "./change.ts";
import type { PullRequest } from "./pull-request.ts";

/** Brings a pull request's commits into the repository, and moves none of its refs. */
export async function fetchPullRequest(root: string, pull: PullRequest): Promise<Range & { head: string }> {
  const { number, headRefOid: head } = pull;
  const remote = await remoteOf(root, pull);
  try {
    const base = pull.baseRefOid ?? (await tipOf(root, remote, pull.baseRefName));
    await fetchObjects(root, remote, [`refs/pull/${number}/head`, base]);
    if (!(await commitOf(root, head)))
      throw new InputError(`Pull request #${number} changed while it was fetched from ${remote}.`, "Run again.");
    const mergeBase = await mergeBaseOf(root, base, head);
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

/** A remote carries the user's way of logging in, so one for the same repository is better than its URL. */
async function remoteOf(root: string, { url }: PullRequest): Promise<string> {
  const { origin, hostname, pathname } = new URL(url);
  const name = pathname.split("/").slice(1, 3).join("/");
  const remotes = await remoteAddresses(root);
  const same = remotes.find(({ address }) => address.split(/[/:]/).slice(-2).join("/") === name.toLowerCase());
  const mirror = remotes.find(({ remote, address }) => remote === "origin" && !address.includes(hostname));
  return (same ?? mirror)?.remote ?? `${origin}/${name}.git`;
}
