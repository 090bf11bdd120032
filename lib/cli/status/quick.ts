// Bundled on its own as dist/status.cjs, which leaves out the argument parser and every schema.
import { join } from "node:path";
import { asSaved, type Envelope } from "../../store/envelope.ts";
import { addressesIn, digest, privateLedgerFile } from "../../store/ledger-address.ts";
import { homeRepository } from "../../store/locate.ts";
import { latestFirst } from "../../store/read.ts";
import { statOf, textOf } from "../../system/disk.ts";
import { coloursFor, printJson, write } from "../../system/output.ts";
import { mayHaveEdits, type Status, shownAmong, statusAmong } from "./gather.ts";
import { renderStatus } from "./render.ts";
import { runFoldersIn } from "./survey.ts";

/** Prints what `status` would, if all is as the loop left it. False, with nothing printed, in any other case. */
export async function showQuickly(json: boolean): Promise<boolean> {
  const status = await untouchedStatus().catch(() => null);
  if (!status) return false;
  process.stdout.on("error", () => {});
  if (json) printJson(status);
  else write(`${renderStatus(status, coloursFor(process.stdout))}\n`);
  return true;
}

async function untouchedStatus(): Promise<Status | null> {
  const repository = await homeRepository(process.cwd());
  if (!repository) return null;
  const isUntouched = (envelope: Envelope | null): envelope is Envelope => {
    if (envelope?.ledger.run.repo_root !== repository.root) return false;
    const { ledger, exports } = envelope;
    return ledger.result ? exports.includes(digest(textOf(exportIn(ledger.run.out_dir)))) : !mayHaveEdits(ledger);
  };
  const stored = addressesIn(repository).map((address) => asSaved(textOf(privateLedgerFile(address))));
  if (!stored.every(isUntouched)) return null;
  const ledgers = stored.sort(latestFirst).map(({ ledger }) => ledger);
  const known = ledgers.map(({ run }) => run.out_dir);
  if (runFoldersIn(repository).some((folder) => !known.includes(folder) && statOf(exportIn(folder)))) return null;
  return statusAmong(ledgers, shownAmong(ledgers), { problems: [], notes: [] });
}

function exportIn(folder: string): string {
  return join(folder, "ledger.json");
}
