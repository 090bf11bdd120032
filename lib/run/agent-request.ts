import { decisionText, findingForAgent } from "../agents/prompts/common.ts";
import { draftPrompt, finalizePrompt, fixPrompt } from "../agents/prompts/fix.ts";
import { reviewPrompt, specialistPrompt } from "../agents/prompts/review.ts";
import type { AgentRequest } from "../agents/types.ts";
import type { Ledger } from "../engine/state/ledger.ts";
import { currentRound } from "../engine/state/phase.ts";
import { decisionsInForce, findingsByIds } from "../engine/state/queries.ts";
import type { AgentWork } from "../engine/state/task.ts";
import { patchOrWhyNot, storedTreeOf } from "../store/work-tree.ts";
import type { Repository } from "../system/snapshots/types.ts";

/** All that an agent is told about its work, whichever driver runs it. */
export async function requestFor(repository: Repository, ledger: Ledger, work: AgentWork): Promise<AgentRequest> {
  const { target, scope } = ledger.run.settings;
  return {
    role: work.kind === "draft" ? "fix" : work.kind,
    round: currentRound(ledger),
    target,
    scope,
    decisions: decisionsInForce(ledger).map(decisionText),
    findings: "ids" in work ? findingsByIds(ledger, work.ids).map(findingForAgent) : [],
    prompt: await promptFor(repository, ledger, work),
    ...(work.kind === "review" && work.purpose === "finalize" && { finalize: true }),
  };
}

async function promptFor(repository: Repository, ledger: Ledger, work: AgentWork): Promise<string> {
  const { run, series } = ledger;
  const tree = storedTreeOf(repository, run);
  switch (work.kind) {
    case "review": {
      const since =
        run.reviewed && run.reviewed.tree !== run.current.tree
          ? await patchOrWhyNot(tree, run.reviewed, run.current)
          : "";
      return reviewPrompt(ledger, work, since.toString());
    }
    case "specialist":
      return specialistPrompt(ledger, work.prompt);
    case "fix":
      return fixPrompt(ledger, work.ids);
    case "draft":
      return draftPrompt(ledger);
    case "finalize": {
      const change = await patchOrWhyNot(
        tree,
        series.baseline,
        run.current,
        series.changed.map(({ path }) => path),
      );
      return finalizePrompt(ledger, change.toString());
    }
  }
}
