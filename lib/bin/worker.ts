import { findRun } from "../claude-code/workflow/event.ts";
import { endSession } from "../claude-code/workflow/lifecycle.ts";
import { work } from "../claude-code/workflow/work.ts";

const [job, cwd = ".", id = "", workflowFolder] = process.argv.slice(2);
if (job === "end-session") {
  await endSession({ cwd, session_id: id });
} else {
  const found = await findRun({ cwd }, id);
  if (found) await work(found.address, found.ledger, workflowFolder);
}
