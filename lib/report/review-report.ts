import { join } from "node:path";
import { refutationOf, refutedFindings } from "../engine/rounds/challenge.ts";
import { type Finding, isUnsettled, placeOf } from "../engine/state/finding.ts";
import type { Ledger } from "../engine/state/ledger.ts";
import { findingsOf } from "../engine/state/queries.ts";
import { bySeverity } from "../engine/state/severity.ts";
import { headline } from "../engine/wording.ts";
import { findingText } from "../store/status-page.ts";
import { writeInside } from "../system/inside.ts";
import { inline } from "../system/markdown-text.ts";
import { oneLine, paragraphs } from "../text.ts";
import { GROUP_TITLES, withBriefReporters } from "./contents.ts";

/** What is open, worst first, and within a severity in the order of the code. */
export function openFindings(ledger: Ledger): Finding[] {
  return findingsOf(ledger)
    .filter(isUnsettled)
    .sort((one, other) => bySeverity(one, other) || one.file.localeCompare(other.file) || one.line - other.line);
}

export function reportFile({ run }: Ledger): string {
  return join(run.out_dir, "report.md");
}

export function writeReport(ledger: Ledger): void {
  const { run, result } = ledger;
  if (!result) return;
  const refuted = refutedFindings(ledger);
  const page = paragraphs([
    `# Review of ${inline(run.settings.topic)}`,
    headline(result, "review"),
    result.halted && "The review is incomplete. Below is what had been reported by then.",
    result.notes.map((note) => `- ${inline(note)}`).join("\n"),
    ...openFindings(ledger).map((finding) => findingText(withBriefReporters(run, finding))),
    refuted.length > 0 && `## ${GROUP_TITLES.refuted}`,
    ...refuted.map(
      (finding) =>
        `${findingText(withBriefReporters(run, finding), "###")}\n\nRefuted: ${inline(refutationOf(finding))}`,
    ),
  ]);
  writeInside(run.repo_root, reportFile(ledger), `${page}\n`);
}

/** A finding as plain text, for a terminal or a model. */
export function plainFinding(finding: Finding): string {
  const { severity, title, heading, evidence, suggestion, reporters } = finding;
  const details = [
    finding.status === "refuted" && `Refuted: ${refutationOf(finding)}`,
    evidence,
    suggestion && `Suggestion: ${suggestion}`,
    `Reported by ${reporters.join(", ")}.`,
  ];
  return [
    oneLine(`${severity}: ${placeOf(finding)}${heading ? ` (under "${heading}")` : ""}: ${title}`),
    ...details.flatMap((text) => (text ? text.replace(/^/gm, "    ") : [])),
  ].join("\n");
}
