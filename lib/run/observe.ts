import type { Ledger } from "../engine/ledger.ts";
import { type Observation, stillTree } from "../engine/observation.ts";
import { latestRound } from "../engine/queries.ts";
import type { Report } from "../engine/replies.ts";
import type { HunksByFile, Snapshot } from "../engine/tree-facts.ts";
import type { WorkingTree } from "../tree/types.ts";

const NO_HUNKS: HunksByFile = new Map();

/** Takes a snapshot and gathers what the rules will ask about it. `reports` are those of the reply in hand. */
export async function observe(
  tree: WorkingTree,
  ledger: Ledger,
  reports: readonly Report[] = [],
): Promise<Observation> {
  const { run, series } = ledger;
  const { snapshot, notes } = await tree.snapshot(series.baseline);
  const heard = run.reviewing?.heard.flatMap(({ findings }) => findings) ?? [];
  const early = run.pending.flatMap(({ work }) => (work.kind === "review" ? work.early_findings : []));
  const reported = [...new Set([...reports, ...heard, ...early].map(({ file }) => file))].filter(
    (file) => file !== "" && !file.startsWith("../"),
  );
  const hunksSince = (since: Snapshot | undefined) =>
    since && since.tree !== snapshot.tree && reported.length > 0 ? tree.hunks(since, snapshot, reported) : NO_HUNKS;

  const [moved, sinceBaseline, lastFix, seriesHunks] = await Promise.all([
    observeMove(tree, run.current, snapshot, reported),
    snapshot.tree === run.current.tree ? null : tree.compare(series.baseline, snapshot),
    hunksSince(latestRound(ledger)?.fix?.before),
    hunksSince(run.settings.late_block_at ? series.baseline : undefined),
  ]);
  return { ...moved, sinceBaseline: sinceBaseline?.files ?? null, lastFix, seriesHunks, notes };
}

/** What changed between two snapshots, with the text of the changed files and of any others asked for. */
export async function observeMove(
  tree: WorkingTree,
  before: Snapshot,
  snapshot: Snapshot,
  alsoRead: readonly string[] = [],
): Promise<Observation> {
  const [change, hunks] = await Promise.all([
    tree.compare(before, snapshot),
    before.tree === snapshot.tree ? NO_HUNKS : tree.hunks(before, snapshot),
  ]);
  const paths = [...new Set([...hunks.keys(), ...alsoRead])];
  const texts = paths.length > 0 ? await tree.read(snapshot, paths) : [];
  const sources = new Map([...texts].map(([path, text]) => [path, text.split("\n")]));
  return { ...stillTree(snapshot), change, hunks, sources };
}
