import { InputError, nullOn } from "../../errors.ts";
import { commitOf, hasRefUnder, isBranchName } from "../../system/git/refs.ts";
import type { Options } from "../config/options.ts";
import { readConfig } from "../config/read-config.ts";
import { type Base, resolveBase } from "../targets/base.ts";

/** What a run looks at: the user's own checkout, or a branch's change, whose commits may be anyone's. */
export type Work = "checkout" | "branch";

export type Trusted = Pick<Base, "ref" | "commit">;

/**
 * The commit whose config may name commands; null if there is none. For a branch it is the base that the user typed,
 * or else the default branch, whose config may name another. The branch's own config and a model's arguments can say
 * what to compare with, but are never asked here.
 */
export async function trustedCommit(root: string, work: Work, typed: Options): Promise<Trusted | null> {
  if (work === "checkout") return { ref: "HEAD", commit: "HEAD" };
  if (typed.base !== undefined) return resolveBase(root, typed.base);
  const usual = await nullOn(InputError, resolveBase(root));
  if (!usual || (await isLookAlike(root, usual))) return null;
  const { base } = await committedConfig(root, usual.commit);
  // A name such as HEAD~1 would lead back into the branch.
  if (base === undefined || !(await isBranchName(root, base))) return usual;
  return (await nullOn(InputError, resolveBase(root, base))) ?? usual;
}

/** A broken commit vouches for nothing, but must not stop the user who has repaired the working file. */
export async function committedConfig(root: string, commit: string): Promise<Options> {
  return (await nullOn(InputError, readConfig(root, commit))) ?? {};
}

/** Someone's branch, checked out under a name such as `main`, is not the default branch of the remotes. */
async function isLookAlike(root: string, { commit }: Trusted): Promise<boolean> {
  if (commit !== (await commitOf(root, "HEAD"))) return false;
  return (await hasRefUnder(root, "refs/remotes")) && !(await hasRefUnder(root, "refs/remotes", commit));
}
