import { InputError } from "../../errors.ts";
import { commitOf, currentBranch, fullNameOf, isAncestor, mergeBaseOf, mergeHeads } from "../../system/git/refs.ts";
import {
  defaultBranchOf,
  PARENT_REMOTE,
  type RemoteBranch,
  remotesOf,
  trackedBy,
  trackingRef,
} from "../../system/git/remotes.ts";
import { configOf, isShallow } from "../../system/git/repository.ts";

const USUAL_NAMES = ["main", "master", "develop", "trunk"];

export interface Base {
  /** As the user would name it: `origin/main`, `develop`. */
  ref: string;
  /** The commit at its tip. */
  commit: string;
  mergeBase: string;
  /** The current branch is the base, or the local branch of the same name. */
  isCurrent: boolean;
  /** Why the change is not measured where the user might expect. */
  notes: string[];
}

interface Search {
  root: string;
  remotes: string[];
  branch: string | null;
  isNamed: boolean;
  /** The commits that the work stands on: HEAD, and those of a merge that is not committed yet. */
  heads: string[];
}

/** The base that was named or the default branch, or its upstream where it lags. Its config may be trusted. */
export async function resolveBase(root: string, named?: string): Promise<Base> {
  const search = await searchIn(root, named, []);
  const base = await findBase(search, named);
  return furthest(search, base, await upstreamsOf(search, base.ref));
}

/**
 * Where the user's own work begins. It also goes by what the current branch tracks, which may be anyone's remote,
 * so this commit earns no trust. `uncommitted` says whether the work includes what is not committed.
 */
export async function baseOfChange(root: string, named: string | undefined, uncommitted = true): Promise<Base> {
  const merging = uncommitted ? await mergeHeads(root) : [];
  const search = await searchIn(root, named, merging);
  const found = await findBase(search, named);
  const others = [...(await upstreamsOf(search, found.ref)), ...(await followedBy(search, found.ref))];
  const base = await furthest(search, found, others);
  if (merging.length === 0 || base.mergeBase === (await mergeBaseOf(root, base.commit, "HEAD"))) return base;
  const note = `A merge is not committed yet. What it brings from ${base.ref} is not counted as your change.`;
  return { ...base, notes: [...base.notes, note] };
}

async function searchIn(root: string, named: string | undefined, merging: string[]): Promise<Search> {
  const [head, remotes, branch] = await Promise.all([commitOf(root, "HEAD"), remotesOf(root), currentBranch(root)]);
  if (!head) throw new InputError("This repository has no commit, so there is no branch to compare.", "Commit first.");
  return { root, remotes, branch, isNamed: named !== undefined, heads: [head, ...merging] };
}

async function findBase({ root, remotes, branch, heads }: Search, named: string | undefined): Promise<Base> {
  const candidates =
    named === undefined
      ? await likelyDefaults(root, remotes)
      : [named, ...remotes.map((remote) => `${remote}/${named}`)];

  for (const ref of candidates) {
    // Git would prefer a tag, or a local branch named `origin/main`, and either can come from someone's fork.
    const commit =
      (await commitOf(root, `refs/remotes/${ref}`)) ??
      (await commitOf(root, `refs/heads/${ref}`)) ??
      (await commitOf(root, ref));
    if (!commit) continue;
    const mergeBase = await mergeBaseOf(root, commit, ...heads);
    if (!mergeBase)
      throw await unreachable(root, `HEAD and ${ref} have no merge base`, "Name the right base with --base.");
    return { ref, commit, mergeBase, isCurrent: withoutRemote(ref, remotes) === branch, notes: [] };
  }
  if (named === undefined)
    throw await unreachable(root, "The default branch could not be found", "Name the base with --base.");
  throw await unreachable(root, `The base ${named} does not exist here`, "Fetch it, or name another with --base.");
}

/** What a base is a copy of: the branch that it tracks, and its namesake in the repository that was forked. */
async function upstreamsOf({ root, remotes, isNamed }: Search, ref: string): Promise<RemoteBranch[]> {
  const name = await branchNameOf(root, ref, remotes);
  if (name === null) return [];
  const isLocal = ref.replace(/^refs\/heads\//, "") === name;
  const own = isLocal ? ((await trackedBy(root, name, remotes)) ?? { remote: "origin", name }) : [];
  const parentsDefault = isNamed ? null : await defaultBranchOf(root, PARENT_REMOTE);
  return [own, { remote: PARENT_REMOTE, name }, parentsDefault ?? []].flat();
}

/** The main lines that the current branch and the base's local copy track. */
async function followedBy({ root, remotes, branch, isNamed }: Search, ref: string): Promise<RemoteBranch[]> {
  const name = await branchNameOf(root, ref, remotes);
  if (name === null) return [];
  const ofCopy = (name === branch ? null : await trackedBy(root, name, remotes)) ?? [];
  const tracked = branch === null ? null : await trackedBy(root, branch, remotes);
  if (!tracked) return [ofCopy].flat();

  const mainLines = [...USUAL_NAMES, (await defaultBranchOf(root, tracked.remote))?.name];
  const isMainLine = tracked.name === name || (!isNamed && tracked.name !== branch && mainLines.includes(tracked.name));
  // Someone's `main`, checked out to be reviewed, is the work itself.
  const isTheWork = await isAncestor(root, "HEAD", trackingRef(tracked));
  return [ofCopy, isMainLine && !isTheWork ? tracked : []].flat();
}

/** Null for a tag or a commit, which stands for itself alone. */
async function branchNameOf(root: string, ref: string, remotes: readonly string[]): Promise<string | null> {
  const full = await fullNameOf(root, ref);
  if (full?.startsWith("refs/heads/")) return full.slice("refs/heads/".length);
  return full?.startsWith("refs/remotes/") ? withoutRemote(full, remotes) : null;
}

/** Of the base and the others, the one that holds most of the commits that the work stands on. */
async function furthest({ root, heads }: Search, base: Base, others: readonly RemoteBranch[]): Promise<Base> {
  let best = base;
  for (const other of others) {
    const commit = await commitOf(root, trackingRef(other));
    const mergeBase = commit && (await mergeBaseOf(root, commit, ...heads));
    if (!commit || !mergeBase || mergeBase === best.mergeBase) continue;
    if (!(await isAncestor(root, best.mergeBase, mergeBase))) continue;
    const ref = `${other.remote}/${other.name}`;
    const note = `${base.ref} is behind ${ref}, so your change is measured from ${ref}.`;
    best = { ...base, ref, commit, mergeBase, notes: [note] };
  }
  return best;
}

async function likelyDefaults(root: string, remotes: readonly string[]): Promise<string[]> {
  const heads = await Promise.all(remotes.map((remote) => defaultBranchOf(root, remote)));
  const names = [...USUAL_NAMES, (await configOf(root, "init.defaultBranch")) ?? []].flat();
  return [
    ...heads.flatMap((head) => (head ? `${head.remote}/${head.name}` : [])),
    ...names.flatMap((name) => [...remotes.map((remote) => `${remote}/${name}`), name]),
  ];
}

function withoutRemote(ref: string, remotes: readonly string[]): string {
  const name = ref.replace(/^refs\/(heads|remotes)\//, "");
  const remote = remotes.find((candidate) => name.startsWith(`${candidate}/`));
  return remote ? name.slice(remote.length + 1) : name;
}

async function unreachable(root: string, cause: string, remedy: string): Promise<InputError> {
  if (!(await isShallow(root))) return new InputError(`${cause}.`, remedy);
  return new InputError(
    `${cause} in this shallow clone.`,
    "Run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, or check out with fetch-depth: 0.",
  );
}
