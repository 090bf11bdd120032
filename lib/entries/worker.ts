import { work } from "../hooks/work.ts";
import { placeOfTicket } from "../ledger/place.ts";
import { readStored } from "../ledger/read.ts";
import { stopRun } from "../run/step.ts";
import { findRepository } from "../tree/repository.ts";

const [job, root = ".", runId = ""] = process.argv.slice(2);
const repository = await findRepository(root);
const place = repository && placeOfTicket(repository, runId);
const stored = place && readStored(place);

if (stored?.ledger.run.id === runId) {
  if (job === "work") await work(stored.place, stored.ledger);
  else await stopRun(stored.place, runId, "cancelled", "The Claude Code session ended. Run again to carry on.");
}
