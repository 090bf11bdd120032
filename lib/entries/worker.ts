import { findRun } from "../hooks/event.ts";
import { endSession } from "../hooks/lifecycle.ts";
import { work } from "../hooks/work.ts";

const [job, cwd = ".", id = ""] = process.argv.slice(2);
if (job === "end-session") {
  await endSession({ cwd, session_id: id });
} else {
  const found = await findRun({ cwd }, id);
  if (found) await work(found.place, found.ledger);
}
