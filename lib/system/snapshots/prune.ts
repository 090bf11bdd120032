import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Snapshot } from "../../engine/state/tree-facts.ts";
import { namesIn, statOf } from "../disk.ts";
import { baselinesFolder, hasBaseline, hasRecord, loadBaseline, loadRecord, recordsFolder } from "./records.ts";
import { withScratch } from "./scratch.ts";
import { storeGit } from "./store.ts";

/** A snapshot that another process is still taking is waited for, and kept. */
export async function pruneStore(store: string, keep: readonly Snapshot[]): Promise<void> {
  const kept = new Set(keep.map(({ id }) => id));
  const unwanted = namesIn(recordsFolder(store)).filter((id) => !kept.has(id));
  if (unwanted.length === 0) return;
  await withScratch(store, "prune", async () => {
    for (const id of unwanted) rmSync(join(recordsFolder(store), id), { force: true });
    const ids = namesIn(recordsFolder(store)).filter((id) => hasRecord(store, id));
    const records = ids.map((id) => loadRecord(store, id));
    const baselines = new Set(records.map(({ baseline }) => baseline).filter((key) => hasBaseline(store, key)));
    for (const key of namesIn(baselinesFolder(store))) {
      if (!baselines.has(key)) rmSync(join(baselinesFolder(store), key), { recursive: true, force: true });
    }
    const needed = [...records, ...[...baselines].map((key) => loadBaseline(store, key))];
    await keepOnly(store, new Set(needed.map(({ stored }) => stored)));
  });
}

/** Packs what the trees need before it deletes anything. A pack still shared with the user takes no space, and stays. */
async function keepOnly(store: string, trees: ReadonlySet<string>): Promise<void> {
  const objects = join(store, "objects");
  const packs = join(objects, "pack");
  const staying = namesIn(packs).filter((name) => name.endsWith(".pack") && isShared(join(packs, name)));
  const args = ["pack-objects", "--revs", "--quiet", "--non-empty", "--window=0"];
  const input = [...trees].map((tree) => `${tree}\n`).join("");
  const spared = staying.map((name) => `--keep-pack=${name}`);
  const made = await storeGit(store, [...args, ...spared, join(packs, "pack")], { input });
  const stems = new Set([...staying.map(stemOf), `pack-${made.toString().trim()}`]);
  const doomed = [
    ...namesIn(packs).flatMap((name) => (stems.has(stemOf(name)) ? [] : join(packs, name))),
    ...namesIn(objects).flatMap((name) => (name === "pack" ? [] : join(objects, name))),
  ];
  for (const path of doomed) rmSync(path, { recursive: true, force: true });
}

function isShared(file: string): boolean {
  return (statOf(file)?.nlink ?? 0) > 1;
}

function stemOf(name: string): string {
  return name.replace(/\.\w+$/, "");
}
