import { isFromReview } from "../engine/state/finding.ts";
import type { Ledger } from "../engine/state/ledger.ts";
import { type Observation, stillTree } from "../engine/state/observation.ts";
import { findingsOf, latestRound } from "../engine/state/queries.ts";
import type { Report } from "../engine/state/replies.ts";
import type { FileChange, HunksByFile, Rename, Snapshot } from "../engine/state/tree-facts.ts";
import { statOf } from "../system/disk.ts";
import { onDisk } from "../system/names.ts";
import type { WorkingTree } from "../system/snapshots/types.ts";
import { writtenSince } from "./written-since.ts";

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
  const reported = [...new Set([...reports, ...heard, ...early].map(({ file }) => file))].filter(isInside);
  const known = run.reviewing
    ? findingsOf(ledger)
        .filter(isFromReview)
        .map(({ file }) => file)
    : [];
  const hunksSince = (since: Snapshot | undefined) =>
    since && since.tree !== snapshot.tree && reported.length > 0 ? tree.hunks(since, snapshot, reported) : NO_HUNKS;

  const [moved, sinceBaseline, lastFix, seriesHunks] = await Promise.all([
    observeMove(tree, run.current, snapshot, reported),
    snapshot.tree === run.current.tree ? null : tree.compare(series.baseline, snapshot),
    hunksSince(latestRound(ledger)?.fix?.before),
    hunksSince(run.settings.late_block_at ? series.baseline : undefined),
  ]);
  const kinds = kindsOf(tree.root, [...new Set([...reported, ...known.filter(isInside)])]);
  const written = await writtenSince(tree, ledger, snapshot, reported);
  return {
    ...moved,
    ...kinds,
    writtenSince: written,
    sinceBaseline: sinceBaseline?.files ?? null,
    lastFix,
    seriesHunks,
    notes,
  };
}

function isInside(path: string): boolean {
  return path !== "" && !path.startsWith("../");
}

function kindsOf(root: string, paths: readonly string[]): Pick<Observation, "folders" | "missing"> {
  const kinds = { folders: new Set<string>(), missing: new Set<string>() };
  for (const path of paths) {
    try {
      const stats = statOf(onDisk(root, path));
      if (!stats) kinds.missing.add(path);
      else if (stats.isDirectory()) kinds.folders.add(path);
    } catch {
      // A reviewer may write what no file system takes for a path.
    }
  }
  return kinds;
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
  const has = (wanted: FileChange["status"]) => change.files.some(({ status }) => status === wanted);
  const renames = has("deleted") && has("added") ? await tree.renames(before, snapshot) : new Map<string, Rename>();
  return { ...stillTree(snapshot), change, hunks, renames, sources };
}
