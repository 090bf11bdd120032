import { join } from "node:path";
import * as z from "zod";
import type { Ledger } from "../engine/ledger.ts";
import { messageOf } from "../errors.ts";
import { pathWithin, readIfPresent } from "../files.ts";
import { cleanText } from "../text.ts";
import type { Repository } from "../tree/types.ts";
import { asLedger, parseJson, validated } from "./parse-ledger.ts";
import { digest, type Place, placesIn, privateLedgerFile } from "./place.ts";

const envelopeSchema = z.object({
  /** Digests of the export as we wrote it, and of the one before, which a crash may have left in its place. */
  exports: z.array(z.string().nullable()),
  ledger: z.unknown(),
});

export interface Stored {
  place: Place;
  ledger: Ledger;
  exports: (string | null)[];
}

/** The true ledger, from the private store. It needs no lock, since it is only ever replaced whole. */
export function readStored(place: Place): Stored | null {
  const path = privateLedgerFile(place);
  const text = readIfPresent(path);
  if (text === null) return null;
  const { exports, ledger } = validated(envelopeSchema, parseJson(text, path), path);
  return { place, exports, ledger: relocated(asLedger(ledger, path), place.repository.root) };
}

/** A repository may have been moved or copied since its ledger was written. */
function relocated(ledger: Ledger, root: string): Ledger {
  const { run } = ledger;
  if (run.repo_root === root) return ledger;
  const moved = (path: string) => join(root, pathWithin(run.repo_root, path) ?? ".");
  return { ...ledger, run: { ...run, repo_root: root, work_root: moved(run.work_root), out_dir: moved(run.out_dir) } };
}

/** Every ledger of a working tree, the most recently active first, and what is wrong with those that cannot be read. */
export function readAll(repository: Repository): { stored: Stored[]; damaged: string[] } {
  const stored: Stored[] = [];
  const damaged: string[] = [];
  for (const place of placesIn(repository)) {
    try {
      const one = readStored(place);
      if (one) stored.push(one);
    } catch (error) {
      damaged.push(messageOf(error));
    }
  }
  stored.sort((one, other) => other.ledger.run.updated_at.localeCompare(one.ledger.run.updated_at));
  return { stored, damaged };
}

/** Whether an export, or its absence, is of our own making. A formatter's pass over it does not count as a change. */
export function isOwnExport({ exports }: Stored, text: string | null): boolean {
  if (exports.includes(text === null ? null : digest(text))) return true;
  try {
    return text !== null && exports.includes(digest(exportText(JSON.parse(cleanText(text)))));
  } catch {
    return false;
  }
}

export function exportText(ledger: unknown): string {
  return `${JSON.stringify(ledger, null, 1)}\n`;
}
