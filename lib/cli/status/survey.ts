import { join } from "node:path";
import { isWhole } from "../../engine/state/ledger.ts";
import { messageOf } from "../../errors.ts";
import { ARTIFACT_FILES } from "../../report/artifact-names.ts";
import { STATE_FOLDER } from "../../store/ledger-address.ts";
import { parseLedger } from "../../store/parse-ledger.ts";
import { isOwnExport, readAll, type Stored } from "../../store/read.ts";
import { isTracked, trackedNote } from "../../store/tracked.ts";
import { namesIn, statOf } from "../../system/disk.ts";
import { readIfPresent } from "../../system/files.ts";
import type { Repository } from "../../system/snapshots/types.ts";

export interface Survey {
  /** The most recently active first. */
  stored: Stored[];
  /** What would stop a run, each with its remedy. */
  problems: string[];
  notes: string[];
}

/** Every ledger of a working tree, and how each ledger.json stands to the private store. It only reads. */
export function survey(repository: Repository): Survey {
  const { stored, damaged } = readAll(repository);
  const found: Survey = { stored, problems: damaged, notes: [] };
  const known = new Map(stored.map((one) => [one.ledger.run.out_dir, one]));
  const folders = namesIn(join(repository.root, STATE_FOLDER)).map((name) => join(repository.root, STATE_FOLDER, name));
  // No run takes an artifact in by itself.
  const others = folders.filter((folder) => !statOf(join(folder, ARTIFACT_FILES.manifest)));
  for (const folder of new Set([...known.keys(), ...others])) {
    try {
      const note = noteOnExport(repository.root, join(folder, "ledger.json"), known.get(folder), damaged.length > 0);
      if (note) found.notes.push(note);
    } catch (error) {
      found.problems.push(messageOf(error));
    }
  }
  return found;
}

function noteOnExport(root: string, path: string, stored: Stored | undefined, isStoreDamaged: boolean): string | null {
  // A live run replaces it as we read, and its own guard watches it.
  if (stored && !stored.ledger.result) return null;
  const text = readIfPresent(path);
  if (text === null) return stored ? `${path} is missing. The next run writes it again.` : null;
  if (stored && isOwnExport(stored, text)) return null;
  if (isTracked(root, path)) return trackedNote(path);
  if (!isWhole(parseLedger(text, path))) return `${path} is a version 1 ledger. The next run on its target imports it.`;
  if (stored) return `${path} was changed after the run. The next run takes it in.`;
  return isStoreDamaged ? null : `${path} was not written in this checkout. The next run on its target takes it in.`;
}
