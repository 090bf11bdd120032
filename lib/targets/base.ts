import { InputError } from "../errors.ts";
import { git, tryGit } from "../tree/git.ts";

const USUAL_NAMES = ["main", "master", "develop", "trunk"];

export interface Base {
  /** As the user would name it: `origin/main`, `develop`. */
  ref: string;
  /** The commit at its tip, whose config is the one to trust. */
  commit: string;
  mergeBase: string;
  /** The current branch is the base, or the local branch of the same name. */
  isCurrent: boolean;
}

/** The branch that the current one is compared with: the one named, or the repository's default. */
export async function resolveBase(root: string, named?: string): Promise<Base> {
  if (!(await commitOf(root, "HEAD")))
    throw new InputError("This repository has no commit, so there is no branch to compare.", "Commit first.");
  const remotes = (await git(root, ["remote"]))
    .split("\n")
    .filter(Boolean)
    .sort((one, other) => Number(other === "origin") - Number(one === "origin"));
  const candidates =
    named === undefined
      ? await likelyDefaults(root, remotes)
      : [named, ...remotes.map((remote) => `${remote}/${named}`)];

  for (const ref of candidates) {
    const commit = await commitOf(root, ref);
    if (!commit) continue;
    const name = withoutRemote(ref, remotes);
    const mergeBase = await tryGit(root, ["merge-base", commit, "HEAD"]);
    if (!mergeBase)
      throw await unreachable(root, `HEAD and ${ref} have no merge base`, "Name the right base with --base.");
    return {
      ref,
      commit,
      mergeBase,
      isCurrent: name === (await tryGit(root, ["symbolic-ref", "--quiet", "--short", "HEAD"])),
    };
  }
  if (named === undefined)
    throw await unreachable(root, "The default branch could not be found", "Name the base with --base.");
  throw await unreachable(root, `The base ${named} does not exist here`, "Fetch it, or name another with --base.");
}

function commitOf(root: string, ref: string): Promise<string | null> {
  return tryGit(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
}

async function likelyDefaults(root: string, remotes: readonly string[]): Promise<string[]> {
  const heads = await Promise.all(
    remotes.map((remote) => tryGit(root, ["symbolic-ref", "--quiet", "--short", `refs/remotes/${remote}/HEAD`])),
  );
  const names = [...USUAL_NAMES, (await tryGit(root, ["config", "init.defaultBranch"])) ?? []].flat();
  return [
    ...heads.flatMap((head) => head ?? []),
    ...names.flatMap((name) => [...remotes.map((remote) => `${remote}/${name}`), name]),
  ];
}

function withoutRemote(ref: string, remotes: readonly string[]): string {
  const name = ref.replace(/^refs\/(heads|remotes)\//, "");
  const remote = remotes.find((candidate) => name.startsWith(`${candidate}/`));
  return remote ? name.slice(remote.length + 1) : name;
}

async function unreachable(root: string, cause: string, remedy: string): Promise<InputError> {
  if ((await git(root, ["rev-parse", "--is-shallow-repository"])) !== "true")
    return new InputError(`${cause}.`, remedy);
  return new InputError(
    `${cause} in this shallow clone.`,
    "Run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, or check out with fetch-depth: 0.",
  );
}
