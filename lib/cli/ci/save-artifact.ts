import { join } from "node:path";
import type { Ledger } from "../../engine/state/ledger.ts";
import { InputError } from "../../errors.ts";
import { ARTIFACT_FILES } from "../../report/artifact-names.ts";
import { figuresOf } from "../../report/figures.ts";
import { FORMATS, renderReport } from "../../report/formats.ts";
import { readRoundFiles } from "../../report/round-files.ts";
import { storedSource } from "../../report/source.ts";
import { settleCompetingRuns } from "../../run/competing-runs.ts";
import {
  keepOutOfTree,
  leftOutNotes,
  type Manifest,
  manifestSchema,
  writeFiles,
} from "../../run/resume/artifact-files.ts";
import { digest, type LedgerAddress, snapshotStore } from "../../store/ledger-address.ts";
import { withStartLock } from "../../store/lock.ts";
import { readStored, type Stored } from "../../store/read.ts";
import { resolved } from "../../store/run-folder.ts";
import { storedTreeOf } from "../../store/work-tree.ts";
import { namesIn, statOf } from "../../system/disk.ts";
import { pathsOfPatch } from "../../system/git/patch.ts";
import { assertNoPlantedLink } from "../../system/named-output.ts";
import { loadRecord } from "../../system/snapshots/records.ts";
import { jsonText } from "../../text.ts";

export interface SavedArtifact {
  ledger: Ledger;
  manifest: Manifest;
  notes: string[];
}

/** Writes all that another machine needs to read a run or to carry it on. */
export async function saveArtifact(address: LedgerAddress, folder: string): Promise<SavedArtifact> {
  await assertNoPlantedLink(folder, { isFolder: true });
  assertFree(folder);
  const stored = await settled(address);
  const { ledger } = stored;
  const source = storedSource(stored);
  const { patch, manifest } = await changeOf(stored);
  const files = new Map<string, string | Buffer>(readRoundFiles(ledger, source.folder));
  for (const format of FORMATS) files.set(`report.${format}`, await renderReport(source, format));
  files.set(ARTIFACT_FILES.metrics, jsonText(await figuresOf(source)));
  files.set(ARTIFACT_FILES.patch, patch);
  files.set(ARTIFACT_FILES.ledger, jsonText(ledger));
  files.set(ARTIFACT_FILES.manifest, jsonText(manifest));
  await keepOutOfTree(address.repository.root, resolved(folder));
  writeFiles(folder, files);
  return { ledger, manifest, notes: leftOutNotes(manifest) };
}

function assertFree(folder: string): void {
  const isFile = statOf(folder)?.isFile() ?? false;
  const holdsOthers = namesIn(folder).some((name) => name !== ".gitignore");
  if (isFile || (holdsOthers && !statOf(join(folder, ARTIFACT_FILES.manifest))))
    throw new InputError(`${folder} is taken, and is no earlier artifact.`, "Name an empty or a new folder.");
}

/** A run that was killed is ended first, so that the guard judges its last changes and the patch holds them. */
function settled(address: LedgerAddress): Promise<Stored> {
  return withStartLock(address.repository, async () => {
    const { busy } = await settleCompetingRuns(address);
    if (busy) throw new InputError("No artifact is made of a run in mid-step.", busy);
    const stored = readStored(address);
    if (!stored) throw new InputError("The ledger was deleted.", "Run again.");
    return stored;
  });
}

async function changeOf({ address, ledger: { run, series } }: Stored): Promise<{ patch: Buffer; manifest: Manifest }> {
  const store = snapshotStore(address.repository);
  const tree = storedTreeOf(address.repository, run);
  const paths = series.changed.map(({ path }) => path);
  const patch = await tree.patch(series.baseline, run.current, paths);
  const accounted = new Set([...(await pathsOfPatch(store, patch)), ...series.written_by_checks]);
  const { files } = await tree.compare(series.baseline, run.current);
  const began = new Map(loadRecord(store, series.baseline.id).git).get("")?.commit;
  const manifest: Manifest = {
    format: manifestSchema.shape.format.value,
    base_commit: manifestSchema.shape.base_commit.catch(null).parse(series.branch?.base_commit ?? began),
    patch_sha256: digest(patch),
    left_out: files.map(({ path }) => path).filter((path) => !accounted.has(path)),
  };
  return { patch, manifest };
}
