import { resolve } from "node:path";
import { InputError } from "../../errors.ts";
import { sweepWorktrees } from "../../store/review-worktrees.ts";
import { abbreviatedBranch, subjectsSince } from "../../system/git/refs.ts";
import { findRepository } from "../../system/git/repository.ts";
import { protectedBy } from "../../system/snapshots/protect.ts";
import type { Repository } from "../../system/snapshots/types.ts";
import { clip, listSome, paragraphs } from "../../text.ts";
import type { Options } from "../config/options.ts";
import { readConfig } from "../config/read-config.ts";
import { earlierLedger, notesOnOldDecisions } from "../earlier-ledger.ts";
import { modeOptions, withReviewer } from "../mode-options.ts";
import { notesOnModels } from "../model-owner.ts";
import { notesOnNotUtf8 } from "../not-utf8.ts";
import type { RunPlan } from "../run-plan.ts";
import { assertNotEmptyDecision, flagsOf, type GivenOptions, settingsFrom } from "../settings.ts";
import { baseOfChange } from "../targets/base.ts";
import { type Change, type Range, readChange } from "./change.ts";
import { fetchPullRequest } from "./fetch.ts";
import { describeLeftOut } from "./left-out.ts";
import { pullRequestName, viewPullRequest } from "./pull-request.ts";
import { checkCommands, checkPluginFolders, optionsForPullRequest } from "./untrusted.ts";

const FILES_IN_PROMPT = 100;
const FILES_IN_NOTE = 1000;
const DESCRIPTION_CHARS = 8000;

export interface ReviewRequest extends GivenOptions {
  cwd: string;
  /** A pull request's number or URL. Without one, the current branch and its uncommitted work. */
  pull?: string;
  decision?: string;
  out?: string;
}

export interface PreparedReview {
  /** For a pull request it still lacks its `workRoot`. */
  plan: RunPlan;
  range: Range;
}

interface Subject {
  topic: string;
  description: string;
  range: Range;
  options: Options;
  /** The files as the forge lists them. */
  listed: string[];
  notes: string[];
}

export async function prepareReview(request: ReviewRequest): Promise<PreparedReview> {
  const repository = await findRepository(request.cwd);
  if (!repository)
    throw new InputError(`${request.cwd} is not in a git repository, so it has no change.`, "Change to the project.");
  assertNotEmptyDecision(request.decision);
  await sweepWorktrees(repository);

  const { root } = repository;
  const { pull } = request;
  const subject = await (pull === undefined ? localWork(root, request) : pullRequest(root, pull, request));
  const change = await readChange(repository, subject.range, protectedBy(subject.options.protect ?? []));
  if (change.parts.length === 0) throw nothingToReview(subject.topic, change);
  return { plan: await planOf(repository, request, subject, change), range: subject.range };
}

async function localWork(root: string, request: ReviewRequest): Promise<Subject> {
  const named = request.options.base ?? (await readConfig(root)).base;
  const base = await baseOfChange(root, named);
  const branch = (await abbreviatedBranch(root)) ?? "HEAD";
  const log = await subjectsSince(root, base.mergeBase);
  return {
    topic: `${branch} against ${base.ref}`,
    description: paragraphs([
      `The branch ${branch} and its uncommitted work, against ${base.ref}.`,
      log && `Its commits:\n${log}`,
    ]),
    range: { base: base.commit, mergeBase: base.mergeBase, head: null },
    options: await modeOptions(root, "review", request, "branch"),
    listed: [],
    notes: base.notes,
  };
}

async function pullRequest(root: string, given: string, request: ReviewRequest): Promise<Subject> {
  const { options } = request;
  const name = pullRequestName(given);
  checkPluginFolders(request);
  if (options.base !== undefined)
    throw new InputError("A pull request has a base of its own.", "Give either the pull request or --base.");
  const pull = await viewPullRequest(root, name);
  const range = await fetchPullRequest(root, pull);
  const topic = `Pull request #${pull.number}: ${pull.title}`;
  return {
    topic,
    description: paragraphs([topic, pull.body]),
    range,
    options: await optionsForPullRequest(root, range.base, options),
    listed: pull.files?.map(({ path }) => path) ?? [],
    notes: [],
  };
}

function nothingToReview(topic: string, { leftOut }: Change): InputError {
  if (leftOut.length === 0)
    return new InputError(`Nothing to review: there is no change in ${topic}.`, "Is the base the right one?");
  return new InputError(
    `Nothing to review in ${topic}. ${describeLeftOut(leftOut, FILES_IN_PROMPT).join(" ")}`,
    "Look at those files yourself.",
  );
}

async function planOf(repository: Repository, request: ReviewRequest, subject: Subject, change: Change) {
  const { topic, range } = subject;
  const { base, reviewer } = request.options;
  const untrusted = range.head !== null;
  const warnings = untrusted ? checkCommands(subject.options, request, change.paths) : [];
  // Claude Code can be denied its shell; Codex can only be kept in its sandbox.
  const { options, notes } = await withReviewer(subject.options, untrusted ? "claude" : "codex");
  const out = request.out === undefined ? undefined : resolve(request.cwd, request.out);
  const settings = settingsFrom(repository.root, options, {
    mode: "review",
    target: ".",
    topic,
    context: paragraphs([
      clip(subject.description, DESCRIPTION_CHARS),
      `Changed files: ${listSome([...new Set([...subject.listed, ...change.paths])], FILES_IN_PROMPT)}`,
      describeLeftOut(change.leftOut, FILES_IN_PROMPT).join("\n"),
      ...notesOnNotUtf8(change.notUtf8),
    ]),
    scope: ["**"],
    fixer: { kind: "claude" },
    finalizer: null,
    max_rounds: 1,
    review: { parts: change.parts, has_unread: change.leftOut.some(({ why }) => why === "size"), untrusted },
    resume: ["review", ...(request.pull === undefined ? [] : [request.pull]), ...flagsOf({ base, reviewer })],
  });
  return {
    repository,
    settings,
    out,
    decision: request.decision ?? null,
    fresh: true,
    notes: [
      ...subject.notes,
      ...describeLeftOut(change.leftOut, FILES_IN_NOTE),
      ...(change.parts.length > 1 ? [`The change is large, so it was read in ${change.parts.length} parts.`] : []),
      ...notesOnNotUtf8(change.notUtf8),
      ...notes,
      ...notesOnModels(options, settings),
      ...warnings,
      ...notesOnOldDecisions(earlierLedger(repository, settings, out), topic),
    ],
  };
}
