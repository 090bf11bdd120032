import type { Ledger } from "../engine/ledger.ts";
import { resultOf } from "../engine/outcome.ts";
import { isGuardReason } from "../engine/record.ts";
import type { Branch } from "../engine/series.ts";
import type { CodeReply } from "../engine/task.ts";
import { runProcess, type Supervision } from "../process/run-process.ts";
import { markdownReport } from "../report/markdown.ts";
import { headline } from "../report/wording.ts";
import { clip, oneLine, shellWord } from "../text.ts";
import { git, tryGit } from "../tree/git.ts";
import { commitRound, hasOwnCommits } from "./commits.ts";
import { holdsUnsavedWork } from "./unsaved.ts";
import { removeWorktree } from "./worktree.ts";

const NETWORK_TIMEOUT_MS = 300_000;

/** The end of a `--branch` run: the last commit, the draft pull request if one was asked for, and the worktree's removal. */
export async function publish(ledger: Ledger, supervision: Supervision): Promise<CodeReply> {
  const { run, series } = ledger;
  const { converged, halted } = resultOf(ledger);
  if (!series.branch) throw new Error("The series has no branch.");
  const branch = halted ? series.branch : await commitRound(ledger);
  const committed = { ...ledger, series: { ...series, branch } };
  const last = branch.commits.at(-1)?.branch;
  const hasWork = last !== undefined && hasOwnCommits(branch);
  const notes = [
    hasWork
      ? `The work is on the branch ${last}; your own branch and files were not touched.`
      : "Nothing was committed.",
  ];

  let pullRequest = branch.pull_request;
  if (run.settings.branch?.open_pr) {
    const wasStopped = halted !== "" && (isGuardReason(halted) || halted === "cancelled");
    const opened = hasWork && !wasStopped ? await openPullRequest(committed, branch, last, supervision) : null;
    pullRequest = opened?.url ?? pullRequest;
    notes.push(
      opened?.note ??
        `No pull request was opened: ${wasStopped ? `the run was halted (${halted})` : "there is no change"}.`,
    );
  }
  if (!converged) notes.push(`The worktree stays in ${branch.worktree} for the next run.`);
  else if (await holdsUnsavedWork(run.repo_root, committed))
    notes.push(`The worktree stays in ${branch.worktree}: it holds files that cannot be committed.`);
  else await removeWorktree(run.repo_root, branch.worktree);
  return { kind: "done", notes, branch: { ...branch, pull_request: pullRequest } };
}

async function openPullRequest(
  ledger: Ledger,
  branch: Branch,
  head: string,
  supervision: Supervision,
): Promise<{ url?: string; note: string }> {
  const { repo_root: cwd, settings } = ledger.run;
  const call = (command: [string, ...string[]], input?: string) =>
    runProcess({
      ...supervision,
      command,
      cwd,
      input,
      env: { GIT_TERMINAL_PROMPT: "0", GH_PROMPT_DISABLED: "1" },
      timeoutMs: NETWORK_TIMEOUT_MS,
      maxOutputBytes: 2000,
    });

  const remote = await remoteFor(cwd, branch.base_branch);
  const pushed = await call(["git", "push", "--quiet", remote, `refs/heads/${head}:refs/heads/${head}`]);
  if (pushed.exitCode !== 0) {
    return {
      note: `The push failed, so no pull request was opened: ${oneLine(pushed.stderr) || pushed.ending} Nothing is lost: git push ${shellWord(remote)} ${head}`,
    };
  }

  const result = resultOf(ledger);
  const title = clip(oneLine(`Improve ${settings.topic}: ${headline(result)}`), 200);
  const base = branch.base_branch ? [`--base=${branch.base_branch}`] : [];
  const body = markdownReport({ ...ledger, result });
  const created = await call(
    ["gh", "pr", "create", "--draft", `--head=${head}`, ...base, `--title=${title}`, "--body-file=-"],
    body,
  );
  const url = created.exitCode === 0 ? /https?:\/\/\S+/.exec(created.stdout)?.[0] : undefined;
  if (!url)
    return {
      note: `${head} was pushed, but gh opened no pull request: ${oneLine(created.stderr) || created.ending} Open it with: gh pr create --draft --head ${head}`,
    };
  return {
    url,
    note: `Opened the draft pull request ${url}${branch.pull_request ? `, which supersedes ${branch.pull_request}` : ""}.`,
  };
}

async function remoteFor(root: string, baseBranch: string | null): Promise<string> {
  const remotes = (await git(root, ["remote"])).split("\n");
  const tracked = baseBranch && (await tryGit(root, ["config", `branch.${baseBranch}.remote`]));
  return [tracked, "origin", ...remotes].find((name) => name && remotes.includes(name)) ?? "origin";
}
