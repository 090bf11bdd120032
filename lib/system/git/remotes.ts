import { git, tryGit } from "./git.ts";
import { configOf } from "./repository.ts";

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

/** The branch of a remote that a local branch tracks. */
export async function trackedBy(
  root: string,
  branch: string,
  remotes: readonly string[],
): Promise<RemoteBranch | null> {
  const [remote, merge] = await Promise.all(
    ["remote", "merge"].map((key) => configOf(root, `branch.${branch}.${key}`)),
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

/** Whether this clone remembers a push to the remote. */
export async function wasPushedTo(root: string, remote: string): Promise<boolean> {
  const pushes = ["--walk-reflogs", "--grep-reflog=^update by push", "--max-count=1", `--remotes=${remote}`];
  return Boolean(await tryGit(root, ["rev-list", ...pushes, "--"]));
}

/** For the caller to run with the user's hooks, which `git` switches off, and to show when it fails. */
export function pushCommand(remote: string, branch: string): [string, ...string[]] {
  return ["git", "push", remote, `${branch}:${branch}`, "--quiet"];
}
