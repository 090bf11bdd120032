import { listSome } from "../text.ts";
import { sendBackMisplaced } from "./findings/misplaced.ts";
import { declaredIn } from "./rounds/fix-round.ts";
import { MAX_WAVES } from "./rounds/specialists.ts";
import { isModel } from "./state/agent-spec.ts";
import type { Ledger } from "./state/ledger.ts";
import type { Observation } from "./state/observation.ts";
import { note } from "./state/record.ts";
import { type FixReply, failure, type ReviewReply } from "./state/replies.ts";
import { isAgentWork, type Reply, type ReviewWork, type Task, type Work, workerOf } from "./state/task.ts";
import { WORK_KINDS } from "./state/work-kinds.ts";

const MAX_REPAIRS = 2;

/** The reply to act on, which is a failure if it does not answer its task; or what a model is asked to repair. */
export function validateReply(
  ledger: Ledger,
  task: Task,
  given: Reply,
  seen: Observation,
): Reply | { kind: "repair"; problem: string; undeclared?: true } {
  const { work, problems } = task;
  const reply = unlessDenied(ledger, task, given, seen) ?? asFailureIfWanting(ledger, work, given, seen);
  if (reply.kind === "failure" && given.kind === "review" && given.specialists.length > 0) note(ledger, reply.message);
  if (!isAgentWork(work) || !isModel(work.agent) || ledger.run.ending) return reply;

  if (reply.kind === "failure" && reply.cause === "bad-reply" && problems.length < MAX_REPAIRS) {
    return { kind: "repair", problem: reply.message };
  }
  if (reply.kind === "review" && work.kind === "review" && reply.specialists.length === 0) {
    const problem = sendBackMisplaced(ledger, task, work, reply.findings, seen);
    if (problem) return { kind: "repair", problem };
  }
  if (reply.kind === "fix" && WORK_KINDS[work.kind].changes === "scope" && !task.asked_to_declare) {
    const declared = new Set(declaredIn(reply, seen));
    const undeclared = ledger.series.undeclared.filter((path) => !declared.has(path));
    if (undeclared.length > 0)
      return {
        kind: "repair",
        undeclared: true,
        problem: `These files are new and not in \`new_files\`: ${listSome(undeclared, 50)}. Delete each, or declare it, and reply again in full.`,
      };
  }
  return reply;
}

/** A denied edit is always noted. If it left the fixer with nothing to show, another round would go the same way. */
function unlessDenied(ledger: Ledger, { work, problems }: Task, reply: Reply, seen: Observation): Reply | null {
  if (reply.kind !== "fix" || !reply.denied?.length) return null;
  const denial = `was denied the edit of ${listSome(reply.denied)}`;
  const claims = work.kind === "draft" || reply.verdicts?.some(({ verdict }) => verdict === "fixed");
  if (claims && problems.length === 0 && seen.change.files.length === 0) {
    return failure(
      "unavailable",
      `It ${denial}, and so changed nothing. A permission rule, your answer to a prompt or the client's protection of its own files can be the cause. ` +
        "Allow the edit or make it yourself, and run again; for a skill in the client's own folder, add --on-copy.",
    );
  }
  note(ledger, `${workerOf(work)} ${denial}, so a finding that needs it cannot be fixed in this run.`);
  return null;
}

function asFailureIfWanting(ledger: Ledger, work: Work, reply: Reply, seen: Observation): Reply {
  if (reply.kind === "failure") return reply;
  if (reply.kind !== WORK_KINDS[work.kind].reply)
    return failure("bad-reply", `A ${reply.kind} reply does not answer a ${work.kind} task.`);
  if (reply.kind === "fix" && reply.complaint !== undefined && seen.change.files.length === 0)
    return failure("failed", reply.complaint);
  if (work.kind === "draft" && !ledger.series.changed.some(({ status }) => status !== "deleted")) {
    return failure("bad-reply", `The plan has not been written. Write it to ${ledger.run.settings.target}.`);
  }
  const gap =
    (work.kind === "review" && reply.kind === "review" && gapInReview(work, reply)) ||
    (work.kind === "verify" && reply.kind === "review" && gapInRulings(work.ids, reply)) ||
    (work.kind === "fix" && reply.kind === "fix" && gapInFix(work.ids, reply));
  return gap ? failure("bad-reply", gap) : reply;
}

function gapInReview(work: ReviewWork, reply: ReviewReply): string | null {
  const { specialists } = reply;
  if (specialists.length > 0) {
    if (work.waves < MAX_WAVES) return null;
    const names = listSome(specialists.map(({ agent }) => agent));
    return `All ${MAX_WAVES} waves of specialists are used, so these cannot be run: ${names}. The review has to do without them.`;
  }
  return gapInRulings(work.ids, reply);
}

function gapInRulings(ids: readonly string[], { rulings }: ReviewReply): string | null {
  if (!rulings) return null;
  const missing = missingFrom(ids, rulings);
  return missing.length > 0
    ? `Every pending finding needs a ruling, and these have none: ${listSome(missing, 50)}.`
    : null;
}

function gapInFix(ids: readonly string[], { verdicts }: FixReply): string | null {
  if (!verdicts) return null;
  const missing = missingFrom(ids, verdicts);
  if (missing.length > 0) return `Every finding needs a verdict, and these have none: ${listSome(missing, 50)}.`;
  const last = new Map(verdicts.map(({ id, verdict }) => [id, verdict]));
  const torn = verdicts.find(({ id, verdict }) => last.get(id) !== verdict);
  if (torn) return `Give one verdict a finding: ${torn.id} has two that differ.`;
  const bare = verdicts.find(({ verdict, reason }) => verdict === "rejected" && reason.trim() === "");
  return bare ? `A rejection needs a reason, and ${bare.id} has none.` : null;
}

function missingFrom(ids: readonly string[], answers: readonly { id: string }[]): string[] {
  const answered = new Set(answers.map(({ id }) => id));
  return ids.filter((id) => !answered.has(id));
}
