import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Ledger, Round } from "../engine/state/ledger.ts";
import { shelfOf } from "../store/between-runs.ts";
import { isTrackedState } from "../store/tracked.ts";
import { statOf } from "../system/disk.ts";
import { obstacleAbove } from "../system/inside.ts";
import { roundsOfSeries } from "./contents.ts";
import type { Source } from "./source.ts";

/** A file of a folder that may have come from elsewhere, where a link could lead to anything. */
export function readPlainFile(folder: string, name: string): Buffer | null {
  const path = join(folder, name);
  return !obstacleAbove(folder, name) && statOf(path)?.isFile() && !isTrackedState(path) ? readFileSync(path) : null;
}

function pathOf({ run }: Ledger, round: Round, name: string): string {
  return round.run === run.id ? name : `${shelfOf(round.run)}/${name}`;
}

const diffName = ({ round }: Round) => `fixes-round-${round}.diff`;

/** The series' round files that are there, by their paths from the folder. */
export function readRoundFiles(ledger: Ledger, folder: string): Map<string, Buffer> {
  const files = new Map<string, Buffer>();
  for (const round of roundsOfSeries(ledger)) {
    for (const path of [findingsFile(round), diffName(round)].map((name) => pathOf(ledger, round, name))) {
      const content = readPlainFile(folder, path);
      if (content) files.set(path, content);
    }
  }
  return files;
}

/** What a round's fix changed. Null if it had no fix, or if neither the snapshots nor the round's file are here. */
export async function diffOf({ ledger, folder, tree }: Source, round: Round): Promise<string | null> {
  const { fix } = round;
  if (!fix) return null;
  if (fix.before.tree === fix.after.tree) return "";
  if (tree && (await tree.has(fix.before)) && (await tree.has(fix.after)))
    return (await tree.patch(fix.before, fix.after)).toString();
  return readPlainFile(folder, pathOf(ledger, round, diffName(round)))?.toString() ?? null;
}

export function findingsFile({ purpose, round }: Round): string {
  return purpose === "finalize" ? "findings-finalize.md" : `findings-round-${round}.md`;
}
