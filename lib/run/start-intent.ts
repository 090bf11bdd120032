import { decisionText } from "../agents/prompts/common.ts";
import { continuesSeries } from "../engine/begin.ts";
import type { Ledger, Memory } from "../engine/state/ledger.ts";
import { originsOf } from "../engine/state/series.ts";
import type { Settings } from "../engine/state/settings.ts";
import type { Snapshot } from "../engine/state/tree-facts.ts";
import type { RunPlan } from "../request/run-plan.ts";
import type { LedgerAddress } from "../store/ledger-address.ts";
import type { WorkingTree } from "../system/snapshots/types.ts";
import { cleanText, clip, oneLine, plural } from "../text.ts";
import { keepGuidelines } from "./guidelines.ts";

const DECISIONS_SHOWN = 12;

/** Settles what a new run's agents are told of the user's wishes, and gives the notes that show it. */
export async function intentAtStart(
  address: LedgerAddress,
  tree: WorkingTree,
  plan: RunPlan,
  previous: Ledger | Memory | null,
  current: Snapshot,
): Promise<{ spec: Settings["spec"]; notes: string[] }> {
  const series = continuesSeries(previous, plan.fresh) ? previous.series : null;
  const notes = [
    ...notesOnDecisions(previous),
    ...(await keepGuidelines(address, tree, plan, { baseline: series?.baseline ?? current, current })),
  ];
  const { spec } = plan.settings;
  const wasEdited = spec && !series?.branch && series?.changed.some(({ path }) => path === spec.path);
  const origin = wasEdited && series && originsOf(series.edits, series.user_edits).get(spec.path);
  const text = origin ? (await tree.read(origin, [spec.path])).get(spec.path) : undefined;
  if (!spec || text === undefined) return { spec, notes };
  const note = `The loop has edited the spec ${spec.path}, so agents get it as it was before that. --fresh takes it as it is now.`;
  return { spec: { ...spec, text: cleanText(text) }, notes: [...notes, note] };
}

/** Decisions outlive their run, and must not bind a later one unseen. */
function notesOnDecisions(previous: Memory | null): string[] {
  const standing = previous?.decisions.filter(({ revoked }) => !revoked) ?? [];
  if (standing.length === 0) return [];
  // Those in words come first: they bear on every finding.
  const shown = standing
    .toReversed()
    .sort((one, other) => Number(other.kind === "decision") - Number(one.kind === "decision"))
    .slice(0, DECISIONS_SHOWN)
    .map((decision) => `${decision.id} "${clip(oneLine(decisionText(decision)), 300)}"`);
  const rest = standing.length > shown.length ? "; `code-improver report` lists the rest" : "";
  return [
    `Still in force from earlier runs: ${plural(standing.length, "decision")}: ${shown.join("; ")}${rest}. \`code-improver decide <id> revoke\` ends one.`,
  ];
}
