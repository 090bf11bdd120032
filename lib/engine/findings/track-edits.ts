import { formatSpec, isModel } from "../state/agent-spec.ts";
import { type Finding, isFromReview } from "../state/finding.ts";
import type { Ledger } from "../state/ledger.ts";
import type { Observation } from "../state/observation.ts";
import { findingsOf } from "../state/queries.ts";
import { LOOP, reopen } from "../state/record.ts";
import type { HunksByFile } from "../state/tree-facts.ts";
import { groupBy, isLeftAsItIs } from "./identity.ts";
import { followLine, lineDigest, nearestHunk } from "./lines.ts";

const TRACE_LINES = 8;

/** Carries the ledger over to the tree as it is now: findings move with their code, and a lost fix is pending again. */
export function trackEdits(ledger: Ledger, seen: Observation): void {
  const { run, series } = ledger;
  run.current = seen.snapshot;
  if (seen.sinceBaseline) {
    const edited = new Set(series.edits.flatMap((edit) => edit.paths));
    series.changed = seen.sinceBaseline
      .filter(({ path }) => edited.has(path))
      .map(({ path, status }) => ({ path, status }));
  }
  if (seen.change.files.length === 0) return;

  const touched = new Map(seen.change.files.map((file) => [file.path, file.status]));
  series.undeclared = series.undeclared.filter((path) => touched.get(path) !== "deleted");
  const digestsOf = digestCache(seen);
  const arrivals = arrivalsIn(seen);
  for (const finding of findingsOf(ledger)) if (finding.wording) finding.file = pathNow(finding.file, seen);
  for (const finding of findingsOf(ledger).filter(isFromReview)) {
    if (touched.has(finding.file)) move(finding, seen, arrivals);
    const { trace } = finding;
    if (!trace) continue;
    trace.file = pathNow(trace.file, seen);
    // A file with a new mode, or one that can no longer be read as text, says nothing about its lines.
    const isTelling = seen.hunks.has(trace.file) || touched.get(trace.file) === "deleted";
    if (!isTelling || finding.status !== "resolved") continue;
    const present = digestsOf(trace.file);
    const isGone = !trace.added.some((line) => present.has(line)) && trace.removed.every((line) => present.has(line));
    const wentWithItsFile = touched.get(trace.file) === "deleted" && trace.file === finding.file;
    // After its series has ended, a finding that nobody present could rule on would only stop the run.
    const canBeJudged =
      finding.series === series.id ||
      run.settings.reviewers.some((spec) => isModel(spec) || finding.reporters.includes(formatSpec(spec)));
    if (isGone && !wentWithItsFile && canBeJudged) reopen(ledger, finding, LOOP, "Its fix is no longer in the tree.");
  }
}

function pathNow(path: string, seen: Observation): string {
  return seen.renames.get(path)?.to ?? path;
}

/** What changed in each file, by its old path, with a rename counted as no change. */
function editsIn(seen: Observation): HunksByFile {
  const edits = new Map(seen.hunks);
  for (const [from, { to, hunks }] of seen.renames) {
    edits.delete(to);
    if (hunks.length > 0) edits.set(from, hunks);
    else edits.delete(from);
  }
  return edits;
}

type Arrivals = (digest: string) => { file: string; line: number }[];

/** Where a line stands in the files that are new. */
function arrivalsIn(seen: Observation): Arrivals {
  const renamed = new Set([...seen.renames.values()].map(({ to }) => to));
  const lines = () =>
    seen.change.files
      .filter(({ path, status }) => status === "added" && !renamed.has(path))
      .flatMap(({ path }) => seen.sources.get(path)?.map((text, at) => ({ file: path, line: at + 1, text })) ?? [])
      .filter(({ text }) => isWordy(text));
  let byDigest: Map<string, { file: string; line: number }[]> | undefined;
  return (digest) => {
    byDigest ??= groupBy(lines(), ({ text }) => lineDigest(text));
    return byDigest.get(digest) ?? [];
  };
}

function move(finding: Finding, seen: Observation, arrivals: Arrivals): void {
  const hunks = seen.renames.get(finding.file)?.hunks ?? seen.hunks.get(finding.file);
  finding.file = pathNow(finding.file, seen);
  if (!hunks?.length) return;
  if (finding.line === 0) {
    finding.rewritten = true;
    return;
  }
  const [first, last] = [followLine(finding.line, hunks), followLine(finding.end_line, hunks)];
  // A line past the end of the file has no code to follow.
  if (!first.rewritten && first.first > (seen.sources.get(finding.file)?.length ?? Number.POSITIVE_INFINITY)) return;
  if (first.rewritten && followIntoNewFile(finding, seen, arrivals)) return;
  finding.line = first.first;
  finding.end_line = Math.max(last.last, first.last);
  finding.rewritten ||= first.rewritten || last.rewritten;
}

/**
 * For code that was split off, or renamed and changed too much for git to see it. A fixer's new test may quote the
 * line that it mended, so only a finding that was left as it is goes along.
 */
function followIntoNewFile(finding: Finding, seen: Observation, arrivals: Arrivals): boolean {
  const { subject } = finding;
  if (!isLeftAsItIs(finding) || finding.rewritten || subject === null) return false;
  const [place, another] = arrivals(subject);
  if (!place || another || seen.sources.get(finding.file)?.some((text) => lineDigest(text) === subject)) return false;
  finding.file = place.file;
  finding.line = finding.end_line = place.line;
  return true;
}

/** Notes the lines that fixed each finding. Call it before `trackEdits`, while their lines are those of the old tree. */
export function traceFixes(findings: readonly Finding[], seen: Observation): void {
  const digestsOf = digestCache(seen);
  const edits = editsIn(seen);
  const [firstChanged = ""] = edits.keys();
  for (const finding of findings) {
    const file = edits.has(finding.file) ? finding.file : firstChanged;
    // A later attempt that only adds a test does not replace the trace of the fix itself.
    if (finding.trace && file !== finding.file) continue;
    const hunk = nearestHunk(finding.line, edits.get(file) ?? []);
    if (!hunk) continue;
    const removed = tellingLines(hunk.removed, finding.line - hunk.oldStart).filter(
      (line) => !digestsOf(pathNow(file, seen)).has(line),
    );
    // Lines that are gone say more than lines that came, which may stand elsewhere in the file too.
    const added = removed.length > 0 ? [] : tellingLines(hunk.added, 0);
    finding.trace = removed.length + added.length > 0 ? { file, added, removed } : null;
  }
}

function tellingLines(lines: readonly string[], around: number): string[] {
  const start = lines.length > TRACE_LINES ? Math.max(0, Math.min(around, lines.length - 1)) : 0;
  return lines
    .slice(start, start + TRACE_LINES)
    .filter(isWordy)
    .map(traceDigest);
}

function isWordy(line: string): boolean {
  return /[\p{L}\p{N}]/u.test(line);
}

/** Blind to what a formatter changes within a line. */
function traceDigest(line: string): string {
  return lineDigest(line.replace(/[\s"'`;,]/g, ""));
}

function digestCache(seen: Observation): (file: string) => ReadonlySet<string> {
  const cache = new Map<string, Set<string>>();
  return (file) => {
    const digests = cache.get(file) ?? new Set(seen.sources.get(file)?.map(traceDigest));
    cache.set(file, digests);
    return digests;
  };
}
