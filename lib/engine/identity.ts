import { type Finding, isFromReview, isUnsettled } from "./finding.ts";
import type { Ledger } from "./ledger.ts";
import { lineDigest } from "./lines.ts";
import type { Observation } from "./observation.ts";
import { findingById, findingsOf } from "./queries.ts";
import type { Report } from "./replies.ts";
import type { Heard } from "./run.ts";

export function subjectOf(report: Pick<Report, "file" | "line">, seen: Observation): string | null {
  const text = seen.sources.get(report.file)?.[report.line - 1];
  return text === undefined ? null : lineDigest(text);
}

/**
 * The known finding that each of one reviewer's reports is about. A finding answers to one report at most, so that
 * two defects on one line stay two, and the surest kinds of match are made first.
 */
export function recognise(ledger: Ledger, heard: Heard, seen: Observation): Map<Report, Finding> {
  const known = findingsOf(ledger).filter(isFromReview);
  const ruledResolved = new Set(heard.rulings?.filter(({ ruling }) => ruling === "resolved").map(({ id }) => id));
  const byLine = groupBy(known, (finding) => key(finding.file, finding.line));
  const rewritten = known.filter((finding) => finding.rewritten);
  const bySubject = groupBy(rewritten, (finding) => key(finding.file, finding.class, finding.subject));
  const byClass = groupBy(rewritten, (finding) => key(finding.file, finding.class));

  const atItsLine = (report: Report) =>
    (byLine.get(key(report.file, report.line)) ?? []).filter((finding) => {
      const subject = subjectOf(report, seen);
      const sameCode = finding.subject === null || subject === null ? !finding.rewritten : finding.subject === subject;
      return sameCode || (finding.line === 0 && finding.title === report.title);
    });
  const sameTitle = (report: Report, finding: Finding) => finding.title.toLowerCase() === report.title.toLowerCase();

  // Where a fix rewrote the line, a report there is the same finding only if nobody says the old one is gone.
  const survivesRewrite = (report: Report, finding: Finding) => {
    if (report.line < finding.line || report.line > finding.end_line) return false;
    if (finding.status === "wont-fix") return sameTitle(report, finding);
    if (!isUnsettled(finding)) return false;
    return heard.rulings ? !ruledResolved.has(finding.id) : sameTitle(report, finding);
  };

  const passes: ((report: Report) => Finding[])[] = [
    (report) => atItsLine(report).filter((finding) => finding.class === report.class && sameTitle(report, finding)),
    (report) => atItsLine(report).filter((finding) => finding.class === report.class),
    // Two reviewers name one defect's class differently.
    (report) =>
      atItsLine(report).filter((finding) => sameTitle(report, finding) && !finding.reporters.includes(heard.name)),
    (report) => {
      const subject = subjectOf(report, seen);
      return subject === null ? [] : (bySubject.get(key(report.file, report.class, subject)) ?? []);
    },
    (report) =>
      (byClass.get(key(report.file, report.class)) ?? []).filter((finding) => survivesRewrite(report, finding)),
  ];

  const matches = new Map<Report, Finding>();
  for (const report of heard.findings) {
    const named = report.id === undefined ? undefined : findingById(ledger, report.id);
    if (named) matches.set(report, named);
  }
  const taken = new Set(matches.values());
  for (const candidatesFor of passes) {
    for (const report of heard.findings) {
      if (matches.has(report)) continue;
      const free = candidatesFor(report).filter((finding) => !taken.has(finding));
      const match = free.find(isUnsettled) ?? free[0];
      if (!match) continue;
      matches.set(report, match);
      taken.add(match);
    }
  }
  return matches;
}

function key(...parts: (string | number | null)[]): string {
  return parts.join("\0");
}

export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
