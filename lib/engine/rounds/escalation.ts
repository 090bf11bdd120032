import { clip, oneLine, shellWord } from "../../text.ts";
import { isChangedTest } from "../findings/changed-tests.ts";
import { wasWritten } from "../findings/lines.ts";
import { ESCALATION_TYPES, type EscalationType, type Finding, type HistoryEntry } from "../state/finding.ts";
import type { Ledger } from "../state/ledger.ts";
import type { Observation } from "../state/observation.ts";
import { findingsByIds, isBlocking, pendingBlockers, roundsOfRun, unsettledBlockers } from "../state/queries.ts";
import { park } from "../state/record.ts";
import { NO_SUCH_FILE } from "../state/replies.ts";
import type { Ending } from "../state/result.ts";
import { matcherFor, reachesInto } from "../state/scope.ts";

const REJECTIONS_FOR_DISPUTE = 2;
const REVIEWS_FOR_RECURRENCE = 3;
const MOVES_FOR_RELOCATION = 2;
const REVIEWS_WITHOUT_PROGRESS = 3;
const FINDINGS_SHOWN = 8;
const DIFF_SHOWN = 3000;
const NOT_PLACED =
  "Its path does not start at the repository's root. Have the tool print such paths or absolute ones, or begin the command with `cd` and its folder.";
const OUT_OF_SCOPE = "It lies outside the scope. Widen the scope to its file, or decide to leave it.";

/** After a review: counts it against each pending blocker, and parks those that another round would not help. */
export function parkStuckFindings(ledger: Ledger, seen: Observation): void {
  const { run } = ledger;
  const matches = matcherFor(run.settings.scope);
  const inScope = (path: string) => (seen.folders.has(path) ? reachesInto(run.settings.scope, path) : matches(path));
  for (const finding of pendingBlockers(ledger)) {
    const { counters } = finding;
    counters.reviews_open += 1;
    run.longest_open_streak = Math.max(run.longest_open_streak, counters.reviews_open);
    if (finding.file !== "" && (finding.file.startsWith("../") || !inScope(finding.file))) {
      park(
        ledger,
        finding,
        "structural-rejection",
        finding.evidence.startsWith(NO_SUCH_FILE) ? NOT_PLACED : OUT_OF_SCOPE,
      );
    } else if (counters.rejections >= REJECTIONS_FOR_DISPUTE) {
      park(ledger, finding, "dispute", "The fixer has rejected it twice and it is still held against the code.");
    } else if (counters.attempts > 0 && counters.reviews_open >= REVIEWS_FOR_RECURRENCE) {
      park(ledger, finding, "recurrence", "The fixer has tried, and it is open in three reviews in a row.");
    }
  }
}

/** A new blocker in lines that a fix wrote, of the class that the fix resolved, is the same defect moved. */
export function traceRelocations(
  ledger: Ledger,
  closed: readonly Finding[],
  created: readonly Finding[],
  seen: Observation,
): void {
  const movesByClass = new Map<string, number>();
  for (const { class: kind, counters, status } of closed) {
    if (status === "resolved" && counters.attempts > 0)
      movesByClass.set(kind, Math.max(counters.moves, movesByClass.get(kind) ?? 0));
  }
  for (const finding of created) {
    const moves = movesByClass.get(finding.class);
    if (
      moves === undefined ||
      !isBlocking(ledger, finding) ||
      !wasWritten(finding.line, seen.lastFix.get(finding.file))
    )
      continue;
    finding.counters.moves = moves + 1;
    if (finding.counters.moves >= MOVES_FOR_RELOCATION) ledger.run.relocated.push(finding.id);
  }
}

export function isStalled(ledger: Ledger): boolean {
  const rounds = roundsOfRun(ledger).slice(-REVIEWS_WITHOUT_PROGRESS);
  // What a first reading finds says nothing about the fixes.
  const counts = rounds.filter(({ broke_new_ground }) => !broke_new_ground).map(({ blockers }) => blockers);
  return (
    counts.length === REVIEWS_WITHOUT_PROGRESS &&
    counts.every((count, index) => count > 0 && count >= (counts[index - 1] ?? 0))
  );
}

const STOPS = {
  relocation: "The fixes move the problem around instead of removing it.",
  "counts-non-decreasing": "The number of blockers has not fallen in three reviews.",
};

/** The escalation for all that is parked, and for what stopped the loop if something did. Null if there is neither. */
export function escalate(ledger: Ledger, stop: keyof typeof STOPS | null): Ending | null {
  const parked = unsettledBlockers(ledger).filter(({ status }) => status === "parked");
  const applying = new Set<EscalationType | null | undefined>([stop, ...parked.map((finding) => finding.parked?.type)]);
  const type = ESCALATION_TYPES.find((candidate) => applying.has(candidate));
  if (!type) return null;

  const stopped =
    stop === "relocation" ? findingsByIds(ledger, ledger.run.relocated) : stop ? pendingBlockers(ledger) : [];
  const findings = [...new Set([...parked, ...stopped])];
  const message = [
    stop ? STOPS[stop] : "The loop cannot settle these by itself.",
    ...findings.slice(0, FINDINGS_SHOWN).map(account),
    ...(findings.length > FINDINGS_SHOWN ? [`And ${findings.length - FINDINGS_SHOWN} more, in the ledger.`] : []),
    howToContinue(ledger, findings[0]),
  ].join("\n\n");
  return {
    outcome: "escalation",
    escalation: { type, round: ledger.run.round, finding_ids: findings.map(({ id }) => id), message },
  };
}

const WORTH_TELLING: readonly HistoryEntry["event"][] = [
  "fixed",
  "rejected",
  "needs-decision",
  "still-open",
  "proof",
  "rolled-back",
];

function account(finding: Finding): string {
  const brief = (text: string) => clip(oneLine(text), 240);
  const exchange = finding.history.filter(({ event }) => WORTH_TELLING.includes(event)).slice(-5);
  return [
    `${finding.id} (${finding.severity}): ${brief(finding.title)}`,
    ...(finding.parked ? [`  ${finding.parked.why}`] : []),
    isChangedTest(finding)
      ? changeInFull(finding)
      : `  reported by ${brief(finding.reporters.join(", "))}: ${brief(finding.evidence)}`,
    ...exchange.map(({ round, by, event, text }) => `  round ${round}, ${event}, by ${brief(by)}: ${brief(text)}`),
  ].join("\n");
}

function changeInFull({ id, evidence }: Finding): string {
  const decide = `code-improver decide ${shellWord(id)}`;
  const answers = `To keep the change: ${decide} accept\nTo have it taken back: ${decide} fix`;
  return `${clip(evidence, DIFF_SHOWN)}\n\n${answers}`.replace(/^(?=.)/gm, "  ");
}

function howToContinue({ run }: Ledger, first: Finding | undefined): string {
  const decide = `code-improver decide ${shellWord(first?.id ?? "<id>")} fix|wont-fix --reason '<why>'`;
  return `To continue:\n  ${resumeCommand(run.settings.resume)} --decision '<your decision>'\nOr rule on one finding, then run again:\n  ${decide}`;
}

export function resumeCommand(words: readonly string[]): string {
  return ["code-improver", ...words.map(shellWord)].join(" ");
}
