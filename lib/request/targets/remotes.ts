import { git, tryGit } from "../../system/git/git.ts";

/** The usual name of the remote that a fork was made from. */
export const PARENT_REMOTE = "upstream";

export interface RemoteBranch {
  remote: string;
  name: string;
}

/** With `origin` first. */
export async function remotesOf(root: string): Promise<string[]> {
  const remotes = (await git(root, ["remote"])).split("\n").filter(Boolean);
  return remotes.sort((one, other) => Number(other === "origin") - Number(one === "origin"));
}

/** Null for a detached HEAD. */
export async function currentBranch(root: string): Promise<string | null> {
  return (await tryGit(root, ["symbolic-ref", "--quiet", "HEAD"]))?.replace(/^refs\/heads\//, "") ?? null;
}

/** The branch of a remote that a local branch tracks. */
export async function trackedBy(
  root: string,
  branch: string,
  remotes: readonly string[],
): Promise<RemoteBranch | null> {
  const [remote, merge] = await Promise.all(
    ["remote", "merge"].map((key) => tryGit(root, ["config", `branch.${branch}.${key}`])),
  );
  const name = /^refs\/heads\/(.+)/.exec(merge ?? "")?.[1];
  return remote && name && remotes.includes(remote) ? { remote, name } : null;
}

export function trackingRef({ remote, name }: RemoteBranch): string {
  return `refs/remotes/${remote}/${name}`;
}

/** The remote's default branch, if this clone knows it. */
export async function defaultBranchOf(root: string, remote: string): Promise<RemoteBranch | null> {
  const head = await tryGit(root, ["symbolic-ref", "--quiet", trackingRef({ remote, name: "HEAD" })]);
  return head ? { remote, name: head.slice(trackingRef({ remote, name: "" }).length) } : null;
}

export function commitOf(root: string, ref: string): Promise<string | null> {
  return tryGit(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
}
