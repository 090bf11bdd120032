import { loopEdits } from "../engine/findings/introduced.ts";
import type { Ledger } from "../engine/state/ledger.ts";
import type { Observation } from "../engine/state/observation.ts";
import type { HunksByFile, Snapshot } from "../engine/state/tree-facts.ts";
import type { WorkingTree } from "../system/snapshots/types.ts";

/** What has changed in the reported files since each side of each edit, from which the rules tell who wrote a line. */
export async function writtenSince(
  tree: WorkingTree,
  ledger: Ledger,
  now: Snapshot,
  reported: readonly string[],
): Promise<Observation["writtenSince"]> {
  const { baseline, changed } = ledger.series;
  const ours = changed.filter(({ path }) => reported.includes(path));
  const paths = ours.map(({ path }) => path);
  const edits = loopEdits(ledger).filter((edit) => edit.paths.some((path) => paths.includes(path)));
  const written = new Map<string, HunksByFile>();
  if (edits.length === 0) return written;
  const mayBeMoved =
    ours.some(({ status }) => status === "added") && changed.some(({ status }) => status === "deleted");
  for (const since of [baseline, ...edits.flatMap(({ before, after }) => [before, after])]) {
    if (since.tree === now.tree || written.has(since.tree)) continue;
    const hunks = new Map(await tree.hunks(since, now, paths));
    // Moving a file writes none of its lines.
    if (mayBeMoved) for (const moved of (await tree.renames(since, now)).values()) hunks.set(moved.to, moved.hunks);
    written.set(since.tree, hunks);
  }
  return written;
}
