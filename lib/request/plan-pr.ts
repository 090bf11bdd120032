import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Ledger } from "../engine/state/ledger.ts";
import { matcherFor } from "../engine/state/scope.ts";
import { TAKEN_ALONG } from "../engine/state/series.ts";
import { InputError } from "../errors.ts";
import { addressFor, digest, STATE_FOLDER } from "../store/ledger-address.ts";
import { readStored } from "../store/read.ts";
import { clearOfGit } from "../store/run-folder.ts";
import { pathWithin } from "../system/files.ts";
import { trackedFiles } from "../system/git/listings.ts";
import { abbreviatedBranch } from "../system/git/refs.ts";
import { findRepository } from "../system/git/repository.ts";
import { listSome } from "../text.ts";
import { type ImproveRequest, planImprove } from "./plan-improve.ts";
import type { RunPlan } from "./run-plan.ts";
import { normaliseGlobs } from "./scope-input.ts";
import { branchOptions, flagsOf } from "./settings.ts";
import { baseOfChange } from "./targets/base.ts";
import { ownFiles } from "./targets/changed-paths.ts";
import { scopeOfChange } from "./targets/pr-scope.ts";

const FILES_NAMED = 300;

interface PrRequest extends Omit<ImproveRequest, "target" | "overrides"> {
  /** The commit to compare with, if a review has settled it. Unlike a base among the flags, it earns no trust. */
  against?: string;
}

/** The improve loop on the current branch's changes since its merge base, uncommitted ones included. */
export async function planPr(request: PrRequest): Promise<RunPlan> {
  const repository = await findRepository(request.cwd);
  if (!repository)
    throw new InputError(
      `${request.cwd} is not in a git repository, so it has no branch.`,
      "Use `code-improver run` on a folder instead.",
    );
  const { root } = repository;
  const branch = (await abbreviatedBranch(root)) ?? "HEAD";
  // Each branch has a ledger of its own.
  const folder = `pr-${branch.replace(/[^\w.-]+/g, "-").slice(0, 60)}-${digest(branch).slice(0, 6)}`;
  const out =
    request.out === undefined
      ? join(root, clearOfGit(repository, `${STATE_FOLDER}/${folder}`))
      : resolve(realpathSync(request.cwd), request.out);
  const runFolder = pathWithin(root, out) ?? out;
  const ledger = readStored(addressFor(repository, runFolder))?.ledger;
  const open = ledger && !ledger.series.ended && !request.fresh ? ledger : undefined;

  const given = { ...request.options, ...(request.against && { base: request.against }) };
  const { options, notes } = await branchOptions(root, request);
  const withUncommitted = !options.branch || options.with_uncommitted === true || tookWorkAlong(open);
  const base = await baseOfChange(root, given.base ?? options.base, withUncommitted);
  if (base.isCurrent)
    throw new InputError(
      `You are on the base branch, ${base.ref}.`,
      "Switch to the branch to improve, or name another base.",
    );

  const notTheUsers = [STATE_FOLDER, runFolder, ...(ledger ? writtenOutsideScope(ledger, open !== undefined) : [])];
  const { changed, untracked } = await ownFiles(root, base.mergeBase, {
    withUncommitted,
    notTheUsers,
    protect: normaliseGlobs(root, options.protect ?? []),
  });
  if (changed.length === 0)
    throw new InputError(
      `Nothing to review: this branch has no ${withUncommitted ? "" : "committed "}changes against ${base.ref}.`,
      `Commit your work, ${withUncommitted ? "" : "add --with-uncommitted, "}or name another base.`,
    );
  const context = [
    `The work under review is this branch's change against ${base.ref}: \`git diff ${base.mergeBase}\`. Report what it introduces or leaves undone, not older defects.`,
    `Changed files: ${listSome(changed, FILES_NAMED)}`,
    ...(untracked.length > 0 && !options.branch
      ? [`That diff does not show these new files, so read them whole: ${listSome(untracked, FILES_NAMED)}`]
      : []),
  ].join("\n");

  const plan = await planImprove(
    {
      ...request,
      target: root,
      overrides: {
        topic: `${branch} against ${base.ref}`,
        context,
        scope: scopeOfChange(changed, await trackedFiles(root)),
        reviewers: [{ kind: "skill", name: "pr-review-toolkit:review-pr" }],
        resume: ["pr", ...flagsOf(given), ...(request.out ? ["--out", request.out] : [])],
      },
    },
    "branch",
  );
  return {
    ...plan,
    out,
    change: { base: base.commit, paths: changed },
    notes: [...base.notes, ...notes, ...plan.notes],
  };
}

function tookWorkAlong(open: Ledger | undefined): boolean {
  return open?.series.branch?.commits.some(({ branch }) => branch.endsWith(`/${TAKEN_ALONG}`)) ?? false;
}

/** What the loop or its checks wrote must not widen the scope, or a second run would launder a violation. */
function writtenOutsideScope({ run, series }: Ledger, isOpen: boolean): string[] {
  if (series.branch) return [];
  const wasInScope = matcherFor(run.settings.scope);
  const edited = isOpen ? series.changed.map(({ path }) => path) : [];
  return [...series.check_outputs, ...edited].filter((path) => !wasInScope(path));
}
