import type { ReviewMaterial } from "../agents/prompts/review.ts";
import { marksIn } from "../engine/parts/record.ts";
import type { Ledger } from "../engine/state/ledger.ts";
import { findingsByIds, partOf } from "../engine/state/queries.ts";
import type { ReviewWork } from "../engine/state/task.ts";
import { addressOfTicket } from "../store/ledger-address.ts";
import { readDiffs, readSurvey } from "../store/survey-file.ts";
import { patchOrWhyNot, storedTreeOf } from "../store/work-tree.ts";
import type { Repository } from "../system/snapshots/types.ts";

/** The diffs that one review call is shown. */
export async function reviewMaterial(
  repository: Repository,
  ledger: Ledger,
  work: ReviewWork,
): Promise<ReviewMaterial> {
  const { run, series } = ledger;
  const part = partOf(ledger, work);
  const address = addressOfTicket(repository, run.id);
  if (address && run.settings.mode === "review") {
    const diffs = readDiffs(address);
    const marks = work.only_rules ? [] : marksIn(part?.marks ?? "");
    return { change: marks.map((mark) => diffs[mark]).join(""), lastChange: "", outside: "" };
  }

  const tree = storedTreeOf(repository, run);
  const since =
    work.reads === "whole" ? run.reviewed : series.readings.find(({ reporter }) => reporter === work.reporter)?.on;
  const diffOf = async (paths?: readonly string[]) =>
    since && since.tree !== run.current.tree && paths?.length !== 0
      ? String(await patchOrWhyNot(tree, since, run.current, paths))
      : "";
  const own = work.only_rules
    ? findingsByIds(ledger, work.ids).map(({ file }) => file)
    : work.reads === "part"
      ? part?.files
      : undefined;
  return { change: "", lastChange: await diffOf(own), outside: await diffOf(work.outside) };
}

/** In review mode, the change to these files. */
export function changeIn(repository: Repository, { run }: Ledger, paths: readonly string[]): string {
  const address = addressOfTicket(repository, run.id);
  if (!address) return "";
  const diffs = readDiffs(address);
  const pieces = readSurvey(address).files.flatMap((file) => (paths.includes(file.path) ? file.pieces : []));
  return pieces.map(({ mark }) => diffs[mark]).join("");
}
