import { cpSync, existsSync, lstatSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { linkDependencies } from "../checks/dependencies.ts";
import { pointsInto } from "../checks/editable-installs.ts";
import { continuesSeries } from "../engine/begin.ts";
import { isWhole, type Ledger, type Memory } from "../engine/ledger.ts";
import type { Run } from "../engine/run.ts";
import { matcherFor } from "../engine/scope.ts";
import type { Branch } from "../engine/series.ts";
import type { BranchSettings } from "../engine/settings.ts";
import type { CodeReply } from "../engine/task.ts";
import { InputError } from "../errors.ts";
import { pathWithin } from "../files.ts";
import { WORKTREES_FOLDER } from "../ledger/place.ts";
import { hideFromGit } from "../ledger/save.ts";
import { runProcess, type Supervision } from "../process/run-process.ts";
import type { RunPlan } from "../run/start.ts";
import { listSome } from "../text.ts";
import { tryGit } from "../tree/git.ts";
import { uncommittedPaths } from "../tree/uncommitted.ts";
import { DEFAULT_PROTECT } from "../tree/working-tree.ts";
import { addWorktree } from "../tree/worktree.ts";
import { recordWriters } from "../tree/worktree-writers.ts";
import { branchName, commitPaths, hasOwnCommits, TAKEN_ALONG } from "./commits.ts";
import { notOnBranch, retireWorktree } from "./unsaved.ts";

export interface PreparedBranch {
  branch: Branch;
  notes: string[];
}

/** The worktree that a `--branch` run works in: its series' own, or a new one at HEAD. */
export async function prepareBranch(
  plan: RunPlan,
  options: BranchSettings,
  runId: string,
  previous: Ledger | Memory | null,
): Promise<PreparedBranch> {
  const { root } = plan.repository;
  const links = options.link.map((folder) => linkable(root, folder));
  await assertLeadsNotBack(root, links);
  hideFromGit(root);
  const earlier = isWhole(previous) ? previous.series : null;
  const prepared =
    earlier?.branch && continuesSeries(previous, plan.fresh)
      ? await reopen(root, earlier.branch)
      : await create(plan, options, runId);
  if (isWhole(previous) && earlier?.branch && earlier.branch !== prepared.branch)
    prepared.notes.push(...(await retireWorktree(root, earlier.branch, await notOnBranch(root, previous))));
  await linkDependencies(root, join(root, prepared.branch.worktree), links);
  recordWriters(join(root, prepared.branch.worktree), "setup");
  return prepared;
}

function linkable(root: string, folder: string): string {
  const inside = pathWithin(root, resolve(root, folder));
  if (inside && inside !== "." && existsSync(join(root, inside))) return inside;
  throw new InputError(
    `The folder to link, ${folder}, is not in ${root}.`,
    "Install it first, or use --setup to install it in the worktree.",
  );
}

/** Checks that import the user's own tree would say nothing about the branch. */
async function assertLeadsNotBack(root: string, links: readonly string[]): Promise<void> {
  for (const folder of links) {
    if (!(await pointsInto(root, join(root, folder)))) continue;
    throw new InputError(
      `${folder} holds an editable install of this project, so the checks would test your tree and not the branch.`,
      "Use --setup to install it in the worktree.",
    );
  }
}

async function reopen(root: string, branch: Branch): Promise<PreparedBranch> {
  const hasMoved = (await headOf(root)) !== branch.base_commit;
  const notes = hasMoved
    ? [
        "Your HEAD has moved since this series' branch began, and the loop does not see that. --fresh starts anew from it.",
      ]
    : [];
  if (existsSync(join(root, branch.worktree, ".git"))) {
    recordWriters(join(root, branch.worktree), "unknown");
    return { branch, notes };
  }
  const kept = await addWorktree(root, branch.worktree, branch.commits.at(-1)?.commit ?? branch.base_commit);
  return {
    branch,
    notes: [...notes, "The series' worktree was gone and was made anew from its last commit.", ...kept],
  };
}

function headOf(root: string): Promise<string | null> {
  return tryGit(root, ["rev-parse", "--verify", "--quiet", "HEAD^{commit}"]);
}

/** Whether a branch series has done nothing, and a run on these terms would do better to start from the user's tree. */
export async function isSpentBranch({ repository: { root }, settings }: RunPlan, ledger: Ledger): Promise<boolean> {
  const { branch, changed } = ledger.series;
  if (!branch || changed.length > 0 || hasOwnCommits(branch) || (await notOnBranch(root, ledger)).all) return false;
  return !settings.branch || settings.branch.with_uncommitted || (await headOf(root)) !== branch.base_commit;
}

async function create(
  { repository: { root }, settings }: RunPlan,
  options: BranchSettings,
  runId: string,
): Promise<PreparedBranch> {
  const head = await headOf(root);
  if (!head)
    throw new InputError(
      "--branch starts from HEAD, and this repository has no commit.",
      "Commit your work first, or leave --branch out.",
    );
  const isCommitted =
    settings.target === "." || (await tryGit(root, ["cat-file", "-e", `HEAD:${settings.target}`])) !== null;
  if (!isCommitted && !options.with_uncommitted) {
    throw new InputError(
      `--branch starts from HEAD, which does not hold ${settings.target}.`,
      "Commit it, or add --with-uncommitted.",
    );
  }

  const uncommitted = await uncommittedPaths(root, { submodules: false });
  const isProtected = matcherFor([...DEFAULT_PROTECT, ...settings.protect]);
  const taken = new Set(
    options.with_uncommitted ? uncommitted.filter((path) => !isProtected(path) && !path.endsWith("/")) : [],
  );
  const left = uncommitted.filter((path) => !taken.has(path));

  const branch: Branch = {
    worktree: `${WORKTREES_FOLDER}/${runId}`,
    base_commit: head,
    base_branch: await tryGit(root, ["symbolic-ref", "--quiet", "--short", "HEAD"]),
    commits: [],
    pull_request: null,
  };
  await addWorktree(root, branch.worktree, head);
  const worktree = join(root, branch.worktree);
  for (const path of taken) copyOver(join(root, path), join(worktree, path));
  const first =
    taken.size > 0 &&
    (await commitPaths(
      worktree,
      [...taken],
      branchName(settings.target, runId, TAKEN_ALONG),
      "Take uncommitted work along",
    ));
  if (first) branch.commits.push(first);

  const remedy = options.with_uncommitted
    ? "Protected files and nested repositories are never committed."
    : "--with-uncommitted takes it along.";
  return {
    branch,
    notes:
      left.length > 0
        ? [`Uncommitted work was left behind, and is not on the branch: ${listSome(left)}. ${remedy}`]
        : [],
  };
}

function copyOver(from: string, to: string): void {
  rmSync(to, { recursive: true, force: true });
  const source = lstatSync(from, { throwIfNoEntry: false });
  if (source && !source.isDirectory()) cpSync(from, to, { verbatimSymlinks: true });
}

export async function runSetup({ settings, work_root: cwd }: Run, supervision: Supervision): Promise<CodeReply> {
  const shell = settings.branch?.setup ?? "";
  const timeoutMs = settings.checks.timeout_seconds * 1000;
  const { exitCode, ending, stdout, stderr } = await runProcess({
    ...supervision,
    command: { shell },
    cwd,
    timeoutMs,
    maxOutputBytes: 2000,
  });
  if (exitCode === 0) return { kind: "done", notes: [] };
  throw new InputError(
    `\`${shell}\` ${ending === "exited" ? `exited with ${exitCode}` : ending}: ${stderr || stdout}`,
    "Mend the setup command and run again.",
  );
}
