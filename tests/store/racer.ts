// Forked by the race test: it begins a run for each plan that it is sent, and stays alive as that run's owner.

import { startRun } from "../../lib/run/start.ts";
import { ownerFor } from "../../lib/store/owner.ts";

process.on("message", async (plan) => {
  const answer = await startRun(plan, { driver: "cli", owner: ownerFor(process.pid), token: null }).then(
    (started) => started.refused ?? { started: started.ledger.run.id },
    (error) => ({ error: String(error) }),
  );
  process.send(answer);
});
process.send("ready");
