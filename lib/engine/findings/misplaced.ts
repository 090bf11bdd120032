import { clip, listSome, plural } from "../../text.ts";
import { placeOf } from "../state/finding.ts";
import type { Ledger } from "../state/ledger.ts";
import type { Observation } from "../state/observation.ts";
import { note } from "../state/record.ts";
import type { Report } from "../state/replies.ts";
import type { ReviewWork, Task } from "../state/task.ts";

const MOST_QUOTED = 25;
const EVIDENCE_CHARS = 400;

/**
 * What to tell a model whose findings stand at places that do not exist; null if there is none, or it has been told.
 * Its other findings are kept, since the one that mends the reply may be a fresh call.
 */
export function sendBackMisplaced(
  ledger: Ledger,
  task: Task,
  work: ReviewWork,
  reports: readonly Report[],
  seen: Observation,
): string | null {
  const { mode, target } = ledger.run.settings;
  // A plan may speak of files that are yet to be written.
  const misplaced = reports.filter((report) => (mode !== "plan" || report.file === target) && faultOf(report, seen));
  if (misplaced.length === 0) return null;
  if (task.asked_about_places) {
    const places = listSome(misplaced.map(placeOf));
    note(ledger, `${work.name} was asked again, and still reports at places that do not exist: ${places}.`);
    return null;
  }
  task.asked_about_places = true;
  // There is room to quote only so many, and the rest must not be lost.
  const quoted = misplaced.slice(0, MOST_QUOTED);
  const kept = reports.filter((report) => !quoted.includes(report));
  work.early_findings = [...work.early_findings, ...kept];
  return [
    "These findings stand at places that do not exist. Look each up and report it again at its true file and line, or leave it out if it was a mistake. If the defect is that the file is missing, report it where the file is needed.",
    ...quoted.map((report) =>
      JSON.stringify({ ...report, evidence: clip(report.evidence, EVIDENCE_CHARS), wrong: faultOf(report, seen) }),
    ),
    kept.length > 0
      ? `Give every ruling again. The other ${plural(kept.length, "finding")} of that reply will be kept, so report nothing else.`
      : "Give every ruling again.",
  ].join("\n");
}

function faultOf({ file, line }: Report, seen: Observation): string | null {
  if (file.startsWith("../")) return "It is outside the repository.";
  if (seen.missing.has(file)) return "There is no such file.";
  if (seen.folders.has(file)) return line > 0 ? "It is a folder, which has no lines." : null;
  const lines = seen.sources.get(file);
  const count = lines && lines.length - Number(lines.at(-1) === "");
  return count !== undefined && line > Math.max(count, 1) ? `The file has ${plural(count, "line")}.` : null;
}
