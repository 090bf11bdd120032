import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { readConfig } from "../config/read-config.ts";
import { matcherFor } from "../engine/scope.ts";
import { InputError } from "../errors.ts";
import { pathWithin } from "../files.ts";
import { digest, placeFor, STATE_FOLDER } from "../ledger/place.ts";
import { readStored } from "../ledger/read.ts";
import { resolveBase } from "../targets/base.ts";
import { scopeOfChange } from "../targets/pr-scope.ts";
import { listSome } from "../text.ts";
import { git, tryGit } from "../tree/git.ts";
import { findRepository } from "../tree/repository.ts";
import type { Repository } from "../tree/types.ts";
import { uncommittedPaths } from "../tree/uncommitted.ts";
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

  const branch = (await tryGit(root, ["symbolic-ref", "--quiet", "--short", "HEAD"])) ?? "HEAD";
  // Each branch has a ledger of its own.
  const folder = `pr-${branch.replace(/[^\w.-]+/g, "-").slice(0, 60)}-${digest(branch).slice(0, 6)}`;
  const out =
    request.out === undefined ? join(root, STATE_FOLDER, folder) : resolve(realpathSync(request.cwd), request.out);
  const byTheLoop = request.fresh ? new Set() : changedByOpenSeries(repository, out);

  const names = async (...args: string[]) => (await git(root, args)).split("\0").filter(Boolean);
  const uncommitted = await uncommittedPaths(root, { untracked: request.options.with_uncommitted === true });
  const changed = [
    ...new Set([
      ...(await names("diff-tree", "-r", "-z", "--name-only", base.mergeBase, "HEAD")),
      ...uncommitted.filter((path) => !byTheLoop.has(path)),
    ]),
  ];
  if (changed.length === 0)
    throw new InputError(
      `Nothing to review: this branch has no changes against ${base.ref}.`,
      "Commit your work, or name another base.",
    );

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
  return { ...plan, out };
}

/** What the loop itself has changed must not widen the scope, or a second run would launder a violation. */
function changedByOpenSeries(repository: Repository, out: string): Set<string> {
  const ledger = readStored(placeFor(repository, pathWithin(repository.root, out) ?? out))?.ledger;
  if (!ledger || ledger.series.ended || ledger.series.branch) return new Set();
  const wasInScope = matcherFor(ledger.run.settings.scope);
  return new Set(ledger.series.changed.map(({ path }) => path).filter((path) => !wasInScope(path)));
}
