import type { AgentSpec } from "../../engine/state/agent-spec.ts";
import { literalGlob } from "../../engine/state/scope.ts";
import { InputError } from "../../errors.ts";
import { initRepository } from "../../system/git/repository.ts";
import { modeOptions, withReviewer } from "../mode-options.ts";
import { notesOnModels } from "../model-owner.ts";
import { initialisedNote } from "../plan-improve.ts";
import type { RunPlan } from "../run-plan.ts";
import { flagsOf, settingsFrom } from "../settings.ts";
import { assertWatched } from "./plan-file.ts";
import type { PlanRequest, PlanSubject } from "./subject.ts";

export const DEFAULT_ROUNDS = 3;

/** A run on a plan. `author` drafts and revises it, unless the options name a fixer. */
export async function preparePlan(request: PlanRequest, subject: PlanSubject, author: AgentSpec): Promise<RunPlan> {
  const { root, file, topic, fromDraft, continues, earlier } = subject;
  if (topic === "")
    throw new InputError("The plan has no topic.", "Say what to plan, as in: code-improver plan 'add coupons'");
  if (subject.isInTheWay) {
    throw new InputError(
      `${file.path} already holds a plan.`,
      "Have it reviewed with --from-draft, replace it with --overwrite, or name another file with --file.",
    );
  }
  const given = author.kind === "conversation" ? { ...request.options, fixer: undefined } : request.options;
  const { options, notes } = await withReviewer(
    await modeOptions(root, "plan", { ...request, options: given }, "checkout"),
    "codex",
  );
  const replaces = file.text !== "" && !fromDraft;
  const settings = settingsFrom(root, options, {
    mode: "plan",
    target: file.path,
    topic,
    context: replaces ? "The user has asked for the plan that was in this file to be replaced by a new one." : "",
    scope: [literalGlob(file.path)],
    fixer: author,
    finalizer: null,
    // The config's max_rounds counts fix rounds, which is another thing.
    max_rounds: request.options.max_rounds ?? DEFAULT_ROUNDS,
    plan: {
      from_draft: fromDraft,
      interview_used: Boolean(request.interviewed || (continues && earlier?.run.settings.plan?.interview_used)),
      panel: request.panel ?? false,
    },
    resume: resumeWords(request),
  });

  const repository = subject.repository ?? (await initRepository(root));
  await assertWatched(root, file.path, settings.protect);
  return {
    repository,
    settings,
    out: subject.out,
    decision: request.decision ?? null,
    fresh: !continues,
    notes: [
      ...(subject.repository ? [] : [initialisedNote(repository)]),
      ...notes,
      ...notesOnModels(options, settings),
      ...(replaces ? [`The plan that was in ${file.path} is kept: \`code-improver undo\` puts it back.`] : []),
    ],
  };
}

/** The topic is left to the ledger, however long an interview has made it. */
function resumeWords({ options, file, panel, out }: PlanRequest): string[] {
  return [
    "plan",
    "--from-draft",
    ...(file ? ["--file", file] : []),
    ...(panel ? ["--panel"] : []),
    ...flagsOf(options),
    ...(out ? ["--out", out] : []),
  ];
}
