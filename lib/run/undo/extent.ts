import type { Edit, Series } from "../../engine/state/series.ts";
import { InputError } from "../../errors.ts";

/** How much of a series is taken back. */
export type Extent = { kind: "all" | "finalize" | "violations" } | { kind: "after-round"; round: number; run?: string };

/** For each file, the edits to take back, oldest first. */
export function editsByFile(series: Series, extent: Extent): Map<string, Edit[]> {
  if (extent.kind === "violations") return violatingEdits(series);
  const byFile = new Map<string, Edit[]>();
  for (const edit of chosenEdits(series.edits, extent))
    for (const path of edit.paths) byFile.set(path, [...(byFile.get(path) ?? []), edit]);
  return byFile;
}

function chosenEdits(edits: readonly Edit[], extent: Extent): readonly Edit[] {
  if (extent.kind === "all") return edits;
  const candidates = extent.kind === "finalize" ? edits.filter(isFinalizing) : edits;
  // Each run counts its rounds from 1, and has a finalize pass of its own.
  const wanted = (extent.kind === "after-round" && extent.run) || candidates.at(-1)?.run;
  const ofRun = candidates.filter(({ run }) => run === wanted);
  if (extent.kind !== "after-round") return ofRun;

  const lastRound = Math.max(...ofRun.map(roundOf));
  if (extent.round > lastRound) {
    throw new InputError(
      `There is no round ${extent.round} to go back to: the last change was made in round ${lastRound}.`,
      `Give --to-round a number from 0 to ${lastRound}.`,
    );
  }
  const later = edits.slice(edits.findLastIndex(({ run }) => run === wanted) + 1);
  return [...ofRun.filter((edit) => roundOf(edit) > extent.round || isFinalizing(edit)), ...later];
}

function violatingEdits({ violations, edits }: Series): Map<string, Edit[]> {
  const listed = edits.map((edit) => ({ edit, paths: new Set(edit.paths) }));
  return new Map(
    violations.map(({ path, before }) => {
      const ofFile = listed.filter(({ paths }) => paths.has(path)).map(({ edit }) => edit);
      const first = ofFile.findLastIndex((edit) => edit.before.id === before.id);
      return [path, first < 0 ? [] : ofFile.slice(first)];
    }),
  );
}

function isFinalizing({ by }: Edit): boolean {
  return by === "finalize" || by === "version";
}

/** A round is counted only once its review is in. */
function roundOf({ by, round }: Edit): number {
  return by === "review" ? round + 1 : round;
}
