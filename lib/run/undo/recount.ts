import { discountFixes, isCountedFix } from "../../engine/findings/counted-fixes.ts";
import { resultOf } from "../../engine/rounds/outcome.ts";
import type { Finding } from "../../engine/state/finding.ts";
import type { Ledger } from "../../engine/state/ledger.ts";
import { findingsOf } from "../../engine/state/queries.ts";
import type { WorkingTree } from "../../system/snapshots/types.ts";
import { Versions } from "./versions.ts";

/** The last run's fixes as they count after an undo or a redo. Those of a branch stay in its commits. */
export async function recounted(given: Ledger, tree: WorkingTree): Promise<Ledger> {
  if (!given.result || given.series.branch) return given;
  const ledger = structuredClone(given);
  const { run, series } = ledger;
  discountFixes(ledger);
  if (ledger.undos.some((undo) => undo.series === series.id && undo.at >= run.started_at)) {
    const versions = new Versions(tree);
    const { snapshot: now } = await tree.snapshot(run.current);
    const isUndone = async ({ file, before_fix: before }: Finding) => {
      const at = series.edits.findIndex((edit) => edit.before.id === before?.id);
      const paths = series.edits[at]?.paths ?? [];
      const earlier = series.edits.slice(0, at + 1).map((edit) => edit.before);
      for (const path of paths.includes(file) ? [file] : paths)
        if (await versions.isAmong(path, now, earlier)) return true;
      return false;
    };
    // No test has run on the tree that the undo left.
    for (const fix of findingsOf(ledger).filter((finding) => finding.series === series.id && isCountedFix(finding)))
      fix.discount = (await isUndone(fix)) ? "undone" : "unproven";
  }
  const { fixes_proven, fixes_reviewed } = resultOf(ledger);
  return { ...ledger, result: { ...given.result, fixes_proven, fixes_reviewed } };
}
