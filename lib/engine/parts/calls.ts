import { groupBy } from "../findings/identity.ts";
import { isModel } from "../state/agent-spec.ts";
import type { Finding } from "../state/finding.ts";
import type { Ledger } from "../state/ledger.ts";
import type { Piece, Reading } from "../state/reading.ts";
import type { ReviewWork } from "../state/task.ts";
import type { Seat } from "./panel.ts";
import { standingsIn, trimRecord } from "./record.ts";

/** What one prompt holds of pending findings. The rest get further calls, which only rule. */
const MOST_RULINGS = 100;
const MOST_RULING_CHARS = 50_000;
/** As much of each text of a finding as a prompt shows. */
const SHOWN_CHARS = 2000;

export type Call = Pick<ReviewWork, "reads" | "part" | "only_rules" | "is_first" | "outside"> & { findings: Finding[] };

export interface Assignment {
  seat: Seat;
  reading: Reading;
  /** The findings that it must rule on. */
  findings: Finding[];
  purpose: ReviewWork["purpose"];
}

const CALL = { part: null, only_rules: false, is_first: false, outside: [], findings: [] };

export function wholeCall(findings: Finding[], part: number | null): Call {
  return { ...CALL, reads: "whole", part, findings };
}

export function fitCall(more: Partial<Call> = {}): Call {
  return { ...CALL, reads: "fit", ...more };
}

/** One seat's calls on a target of several parts: the parts that are due, and the call on how they fit if that is. */
export function callsOnParts(ledger: Ledger, parts: readonly Piece[][], assignment: Assignment): Call[] {
  const { seat, reading, findings, purpose } = assignment;
  const { run, series } = ledger;
  const isFirstFit = reading.on === null;
  const hasLost = trimRecord(reading, parts.flat());
  const standingOf = standingsIn(reading);
  const created = new Set(series.changed.filter(({ status }) => status === "added").map(({ path }) => path));
  const partOf = partFinder(parts);
  const pending = groupBy(findings, (finding) => String(partOf(finding)));

  const all = parts.map((pieces, part) => ({
    pieces,
    part,
    findings: pending.get(String(part)) ?? [],
    isFirst: pieces.some((piece) => standingOf(piece) === "new" && !created.has(piece.path)),
    isUnread: pieces.some((piece) => standingOf(piece) !== "read"),
  }));
  // Where not all can be read, pending findings come first and the stretches of large files last.
  const urgency = ({ findings: own, pieces }: (typeof all)[number]) =>
    own.length > 0 ? 0 : pieces.some(({ lines }) => lines === null) ? 1 : 2;
  const first = all.filter(({ isFirst }) => isFirst).sort((one, other) => urgency(one) - urgency(other));
  const spent = run.first_readings[seat.reporter] ?? 0;
  const left = new Set(first.slice(Math.max(run.settings.max_parts - spent, 0)));
  run.first_readings[seat.reporter] = spent + first.length - left.size;
  if (left.size > 0) run.parts_left.push(seat.reporter);
  const due = all.filter((one) => !left.has(one) && (one.isUnread || one.findings.length > 0));

  const changed = all.filter(({ isUnread }) => isUnread).length;
  const isUnsettled = first.length > 0 || (purpose === "round" && (changed > 1 || hasLost));
  if (isUnsettled && reading.fit_tree !== run.current.tree) reading.fit = false;
  const strays = [...(pending.get("undefined") ?? []), ...[...left].flatMap((one) => one.findings)];
  const covered = new Set(all.flatMap((one) => (left.has(one) ? [] : one.pieces.map(({ path }) => path))));
  const edited = series.edits.slice(reading.edits).flatMap(({ by, paths }) => (by === "version" ? [] : paths));
  const outside = [...new Set(edited)].filter((path) => !covered.has(path));

  // A fix in one part and its test outside the target are best judged together.
  const needsFit =
    strays.length > 0 ||
    (outside.length > 0 && due.length !== 1) ||
    (seat.judgesFit && !reading.fit && left.size === 0);
  if (needsFit) reading.fit_tree = run.current.tree;
  const calls = due.map(
    ({ part, findings: own, isFirst }): Call => ({
      ...CALL,
      reads: "part",
      part,
      findings: own,
      is_first: isFirst,
      outside: needsFit ? [] : outside,
    }),
  );
  return needsFit ? [...calls, fitCall({ findings: strays, outside, is_first: isFirstFit })] : calls;
}

/** The part that holds a finding's line; a line past the end of a file is in its last stretch. */
function partFinder(parts: readonly Piece[][]): (finding: Finding) => number | undefined {
  const placed = parts.flatMap((pieces, part) => pieces.map(({ path, lines }) => ({ path, lines, part })));
  const byFile = groupBy(placed, ({ path }) => path);
  return ({ file, line }) => {
    const pieces = byFile.get(file) ?? [];
    return (pieces.findLast(({ lines }) => (lines?.[0] ?? 0) <= line) ?? pieces[0])?.part;
  };
}

/** Shares a call's findings out where they would crowd a prompt. A program that is not given parts takes them all. */
export function withinBounds(call: Call, { agent, inParts }: Seat): Call[] {
  if (!isModel(agent) && !inParts) return [call];
  let share: Finding[] = [];
  let chars = 0;
  const shares = [share];
  for (const finding of call.findings) {
    const weight = charsOf(finding);
    if (share.length === MOST_RULINGS || (share.length > 0 && chars + weight > MOST_RULING_CHARS)) {
      [share, chars] = [[], 0];
      shares.push(share);
    }
    share.push(finding);
    chars += weight;
  }
  return shares.map((findings, index) =>
    index === 0 ? { ...call, findings } : { ...call, findings, only_rules: true, is_first: false, outside: [] },
  );
}

function charsOf({ id, file, title, evidence, suggestion, history }: Finding): number {
  const texts = [id, file, title, evidence, suggestion ?? "", ...history.slice(-3).map(({ text }) => text)];
  return texts.reduce((sum, text) => sum + Math.min(text.length, SHOWN_CHARS), 150);
}
