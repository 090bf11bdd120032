import * as z from "zod";
import { tryJson } from "../text.ts";
import { type Metrics, metricsOf } from "./metrics/collect.ts";
import { readPlainFile } from "./round-files.ts";
import type { Source } from "./source.ts";

const figure = z.number().nullable();
const measuredSchema = z.object({
  run_id: z.string(),
  out_of_scope_diff_bytes: figure,
  narration_hits_final: figure,
  version_bumps: figure,
});

/** A ledger's metrics. Those that need snapshots come from the metrics.json beside it when the snapshots are not here. */
export async function figuresOf({ ledger, folder, tree }: Source): Promise<Metrics> {
  const metrics = await metricsOf(ledger, tree);
  const measured = tree ? undefined : measuredIn(folder);
  return measured?.run_id === ledger.run.id ? { ...metrics, ...measured } : metrics;
}

function measuredIn(folder: string): z.infer<typeof measuredSchema> | undefined {
  return measuredSchema.safeParse(tryJson(readPlainFile(folder, "metrics.json")?.toString() ?? "")).data;
}
