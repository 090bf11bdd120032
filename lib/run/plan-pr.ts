import { join } from "node:path";
import { readConfig } from "../config/read-config.ts";
import { InputError } from "../errors.ts";
import { digest, STATE_FOLDER } from "../ledger/place.ts";
import { resolveBase } from "../targets/base.ts";
import { scopeOfChange } from "../targets/pr-scope.ts";
import { listSome } from "../text.ts";
import { git, tryGit } from "../tree/git.ts";
import { findRepository } from "../tree/repository.ts";
import { flagsOf } from "./options.ts";
import { type ImproveRequest, planImprove } from "./plan-improve.ts";
import type { RunPlan } from "./start.ts";

const FILES_NAMED = 300;

/** The improve loop on the current branch's changes since its merge base, uncommitted ones included. */
export async function planPr(request: Omit<ImproveRequest, "target" | "overrides">): Promise<RunPlan> {
  const repository = await findRepository(request.cwd);
  if (!repository)
    throw new InputError(
      `${request.cwd} is not in a git repository, so it has no branch.`,
      "Use `code-improver run` on a folder instead.",
    );
  const { root } = repository;
  const base = await resolveBase(root, request.options.base ?? (await readConfig(root)).base);
  if (base.isCurrent)
    throw new InputError(
      `You are on the base branch, ${base.ref}.`,
      "Switch to the branch to improve, or name another base.",
    );

  const names = async (...args: string[]) => (await git(root, args)).split("\0").filter(Boolean);
  // `diff --name-only` would refresh the user's index; `status` without optional locks does not.
  const uncommitted = (
    await names(
      "status",
      "--porcelain",
      "-z",
      "--no-renames",
      `--untracked-files=${request.options.with_uncommitted ? "all" : "no"}`,
    )
  ).map((entry) => entry.slice(3));
  const changed = [
    ...new Set([...(await names("diff-tree", "-r", "-z", "--name-only", base.mergeBase, "HEAD")), ...uncommitted]),
  ];
  if (changed.length === 0)
    throw new InputError(
      `Nothing to review: this branch has no changes against ${base.ref}.`,
      "Commit your work, or name another base.",
    );

  const branch = (await tryGit(root, ["symbolic-ref", "--quiet", "--short", "HEAD"])) ?? "HEAD";
  const plan = await planImprove({
    ...request,
    target: root,
    trustedRef: base.commit,
    overrides: {
      topic: `${branch} against ${base.ref}`,
      context: `The work under review is this branch's change against ${base.ref}: \`git diff ${base.mergeBase}\`. Report what it introduces or leaves undone, not older defects.\nChanged files: ${listSome(changed, FILES_NAMED)}`,
      scope: scopeOfChange(changed, await names("ls-files", "-z")),
      reviewers: [{ kind: "skill", name: "pr-review-toolkit:review-pr" }],
      resume: ["pr", ...flagsOf(request.options), ...(request.out ? ["--out", request.out] : [])],
    },
  });
  // Each branch has a ledger of its own.
  const folder = `pr-${branch.replace(/[^\w.-]+/g, "-").slice(0, 60)}-${digest(branch).slice(0, 6)}`;
  return { ...plan, out: plan.out ?? join(root, STATE_FOLDER, folder) };
}
