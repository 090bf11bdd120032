import { formatSpec, isModel } from "./agent-spec.ts";
import { type Finding, isFromReview } from "./finding.ts";
import type { Ledger } from "./ledger.ts";
import { followLine, lineDigest, nearestHunk } from "./lines.ts";
import type { Observation } from "./observation.ts";
import { findingsOf } from "./queries.ts";
import { LOOP, reopen } from "./record.ts";

const TRACE_LINES = 8;

/** Carries the ledger over to the tree as it is now: findings move with their code, and a lost fix is pending again. */
export function followTree(ledger: Ledger, seen: Observation): void {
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
  for (const finding of findingsOf(ledger).filter(isFromReview)) {
    if (touched.has(finding.file)) move(finding, seen);
    const { trace } = finding;
    if (!trace || !touched.has(trace.file) || finding.status !== "resolved") continue;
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

function move(finding: Finding, seen: Observation): void {
  const hunks = seen.hunks.get(finding.file);
  if (!hunks) return;
  if (finding.line === 0) {
    finding.rewritten = true;
    return;
  }
  const [first, last] = [followLine(finding.line, hunks), followLine(finding.end_line, hunks)];
  // A line past the end of the file has no code to follow.
  if (!first.rewritten && first.first > (seen.sources.get(finding.file)?.length ?? Number.POSITIVE_INFINITY)) return;
  finding.line = first.first;
  finding.end_line = Math.max(last.last, first.last);
  finding.rewritten ||= first.rewritten || last.rewritten;
}

/** Notes the lines that fixed each finding. Call it before `followTree`, while their lines are those of the old tree. */
export function traceFixes(findings: readonly Finding[], seen: Observation): void {
  const digestsOf = digestCache(seen);
  const [firstChanged = ""] = seen.hunks.keys();
  for (const finding of findings) {
    const file = seen.hunks.has(finding.file) ? finding.file : firstChanged;
    // A later attempt that only adds a test does not replace the trace of the fix itself.
    if (finding.trace && file !== finding.file) continue;
    const hunk = nearestHunk(finding.line, seen.hunks.get(file) ?? []);
    if (!hunk) continue;
    const removed = tellingLines(hunk.removed, finding.line - hunk.oldStart).filter(
      (line) => !digestsOf(file).has(line),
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
    .filter((line) => /[\p{L}\p{N}]/u.test(line))
    .map(traceDigest);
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
