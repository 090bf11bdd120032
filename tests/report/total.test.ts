import { describe, expect, it } from "vitest";
import { metricsOf } from "../../lib/report/metrics/collect.ts";
import { totalOf } from "../../lib/report/metrics/total.ts";
import { World } from "../engine/world.ts";

async function cleanRun(run_id, usage) {
  return { ...(await metricsOf(new World().begin().review([], "resolved", { usage }).ledger, null)), run_id };
}

describe("totals", () => {
  it("sum what every run knows, and leave null what one of them does not", async () => {
    const runs = [
      await cleanRun("a", { tokens: 10, cost_usd: 0.1 }),
      await cleanRun("b", { tokens: 20, cost_usd: 0.2 }),
      await cleanRun("c", { tokens: 30, cost_usd: null }),
    ];
    const total = totalOf(runs);
    expect(total).toMatchObject({ runs: 3, converged: 3, subagent_tokens: 60, cost_usd: null, calls_without_cost: 1 });
    expect(total).toMatchObject({ narration_hits_final: null, version_bumps: null });
    expect(total.partial).toEqual({ cost_usd: { runs: 2, sum: 0.3 } });
  });

  it("count a run that is under way as unfinished, with its blockers and its time unknown", async () => {
    expect(totalOf([await metricsOf(new World().begin().ledger, null)])).toMatchObject({
      unfinished: 1,
      open_blocking: null,
      duration_ms: null,
      ended_on_unreviewed_fix: null,
    });
  });
});
