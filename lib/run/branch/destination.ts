import { commitOf, hasRefUnder } from "../../system/git/refs.ts";
import {
  defaultBranchOf,
  PARENT_REMOTE,
  type RemoteBranch,
  remotesOf,
  trackedBy,
  trackingRef,
  wasPushedTo,
} from "../../system/git/remotes.ts";
import { configOf } from "../../system/git/repository.ts";

/** Where a branch is pushed, and what its pull request asks for. */
export interface Destination {
  remote: string;
  /** For `gh pr create`: the repository, the head and the base, as far as they need naming. */
  flags: string[];
}

interface Hosted {
  /** Left out for GitHub itself, and where only gh knows it. */
  host?: string;
  owner: string;
  /** As gh takes it: `[HOST/]OWNER/NAME`. */
  name: string;
}

/** `from` is the local branch that the work began on, or null for a detached HEAD. */
export async function destinationOf(root: string, from: string | null, head: string): Promise<Destination> {
  const config = (key: string) => configOf(root, key);
  const remotes = await remotesOf(root);
  const tracked = from === null ? null : await trackedBy(root, from, remotes);
  const preferred = [
    from && (await config(`branch.${from}.pushRemote`)),
    await config("remote.pushDefault"),
    tracked && !(await isOfParent(root, tracked)) && tracked.remote,
    ...remotes.filter((name) => name !== PARENT_REMOTE),
    PARENT_REMOTE,
  ];
  const remote =
    preferred.find((name): name is string => typeof name === "string" && remotes.includes(name)) ?? "origin";

  const base = tracked?.name ?? from;
  const parents = [...(await chosenInGh(root, remotes)), PARENT_REMOTE, tracked?.remote ?? "origin"].filter((name) =>
    remotes.includes(name),
  );
  const baseRemote =
    tracked && tracked.remote !== remote ? tracked.remote : ((await parentWith(root, parents, base)) ?? remote);
  const chosen = await config(`remote.${baseRemote}.gh-resolved`);
  const target = named(process.env.GH_REPO) ?? named(chosen) ?? hostedAt(await config(`remote.${baseRemote}.url`));
  const own = hostedAt((await config(`remote.${remote}.pushurl`)) ?? (await config(`remote.${remote}.url`)));
  const isFork = own && target && !isSameOwner(own, target);
  return {
    remote,
    flags: [
      // With one remote gh cannot choose wrongly, and it knows more kinds of address than we do.
      ...(target && (isFork || remotes.length > 1) ? [`--repo=${target.name}`] : []),
      `--head=${isFork ? `${own.owner}:` : ""}${head}`,
      ...(base ? [`--base=${base}`] : []),
    ],
  };
}

/** Whatever its name, a parent is another owner's copy of `origin`, whose trunk the user follows and where they never push. */
async function isOfParent(root: string, { remote, name }: RemoteBranch): Promise<boolean> {
  if (remote === PARENT_REMOTE) return true;
  const [theirs, own] = await Promise.all(
    [remote, "origin"].map(async (each) => hostedAt(await configOf(root, `remote.${each}.url`))),
  );
  if (!theirs || !own || theirs.host !== own.host || isSameOwner(theirs, own)) return false;
  const trunks = [
    "main",
    "master",
    (await defaultBranchOf(root, remote))?.name,
    (await defaultBranchOf(root, "origin"))?.name,
  ];
  return trunks.includes(name) && !(await wasPushedTo(root, remote));
}

function isSameOwner(one: Hosted, other: Hosted): boolean {
  return one.owner.toLowerCase() === other.owner.toLowerCase();
}

/** The remote that `gh repo set-default` marked. */
async function chosenInGh(root: string, remotes: readonly string[]): Promise<string[]> {
  const marks = await Promise.all(remotes.map((name) => configOf(root, `remote.${name}.gh-resolved`)));
  return remotes.filter((_name, index) => marks[index]);
}

/** The first of these remotes, unless it is known to lack the base. */
async function parentWith(root: string, [remote]: readonly string[], base: string | null): Promise<string | null> {
  if (!remote) return null;
  if (base === null || (await commitOf(root, trackingRef({ remote, name: base })))) return remote;
  return (await hasRefUnder(root, `refs/remotes/${remote}/`)) ? null : remote;
}

function named(name: string | null | undefined): Hosted | null {
  const owner = name?.split("/").at(-2);
  return name && owner ? { owner, name } : null;
}

/** From a URL, or from the `host:path` of ssh. Null for a folder on this machine. */
function hostedAt(address: string | null): Hosted | null {
  const [, host = "", owner, name] =
    /^(?:\w[\w+]*:\/\/)?(?:[^/@]+@)?([^/:]{2,})(?::\d+\/|:\/?|(?<=\/\/[^/]+)\/)([^/]+)\/([^/]+?)(?:\.git)?\/?$/.exec(
      address ?? "",
    ) ?? [];
  if (!owner) return null;
  // An alias from the user's ssh config, such as `work` or `github.com-work`, is no host that gh could call.
  const isOwnServer = host.includes(".") && !/(^|\.)github\.com\b/i.test(host);
  return isOwnServer ? { host, owner, name: `${host}/${owner}/${name}` } : { owner, name: `${owner}/${name}` };
}
