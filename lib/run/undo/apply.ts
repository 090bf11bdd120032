import { join } from "node:path";
import { groupBy } from "../../engine/findings/identity.ts";
import type { Ledger } from "../../engine/state/ledger.ts";
import type { Series } from "../../engine/state/series.ts";
import { InputError } from "../../errors.ts";
import { privateFolder } from "../../store/ledger-address.ts";
import { appendLog } from "../../store/save.ts";
import type { WorkingTree } from "../../system/snapshots/types.ts";
import { plural } from "../../text.ts";
import { amend } from "../amend.ts";
import type { Plan, Refusal, Step } from "./plan.ts";
import { recounted } from "./recount.ts";
import { assertSameBranch } from "./same-branch.ts";
import type { Subject, Undo } from "./subject.ts";
import { assertStored } from "./versions.ts";

const UNDOS_KEPT = 20;
const DRAFT = /(^|\/)\.[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\.tmp$/;

export interface Applied {
  done: string[];
  refused: Refusal[];
  /** Where the files that were taken out of the tree are, if there are any. */
  asideFolder: string | null;
}

/** The undo is on record before the first file moves, so a kill at any point can be finished or taken back. */
export async function applyUndo(subject: Subject, tree: WorkingTree, plan: Plan): Promise<Applied> {
  const at = new Date().toISOString();
  await changeUndos(subject, null, async (undos) => {
    await assertStored(tree, [plan.now]);
    return (await withBegun(undos, at, subject, tree, plan)).slice(-UNDOS_KEPT);
  });
  const applied = noneApplied();
  await changeUndos(subject, tree, async (undos) => {
    await restore(subject, tree, plan, applied);
    const { snapshot: after } = await tree.snapshot(plan.now);
    const refused = new Set(applied.refused.map(({ path }) => path));
    const finished = (undo: Undo) => ({ ...undo, after, paths: undo.paths.filter((path) => !refused.has(path)) });
    return undos.map((undo) => (undo.at === at ? finished(undo) : undo)).filter(({ paths }) => paths.length > 0);
  });
  return logged(subject, "undo", applied);
}

/** The record of the undo stays for as long as any of its files has yet to come back. */
export async function applyRedo(subject: Subject, tree: WorkingTree, plan: Plan, { at }: Undo): Promise<Applied> {
  const applied = noneApplied();
  await changeUndos(subject, tree, async (undos) => {
    await restore(subject, tree, plan, applied);
    const paths = [...plan.refused, ...applied.refused].map(({ path }) => path);
    return undos.map((undo) => (undo.at === at ? { ...undo, paths } : undo)).filter((undo) => undo.paths.length > 0);
  });
  return logged(subject, "redo", applied);
}

/** An undo that finishes a killed one shares its record, so that one redo takes back both. */
async function withBegun(undos: readonly Undo[], at: string, { series }: Subject, tree: WorkingTree, plan: Plan) {
  const paths = plan.steps.map(({ path }) => path);
  const begun: Undo = { at, series: series.id, edits: series.edits.length, before: plan.now, after: null, paths };
  const last = undos.at(-1);
  if (last?.after !== null || last.series !== begun.series || last.edits !== begun.edits) return [...undos, begun];
  const moved = await changedPaths(tree, last.before, plan.now);
  if (paths.some((path) => moved.has(path))) return [...undos, begun];
  return [...undos.slice(0, -1), { ...begun, before: last.before, paths: [...new Set([...last.paths, ...paths])] }];
}

/** `tree` is given by a change that moves files in it. */
function changeUndos(
  { address, ledger, series }: Subject,
  tree: WorkingTree | null,
  change: (undos: Undo[]) => Promise<Undo[]>,
): Promise<Ledger> {
  return amend(
    address,
    async (latest) => {
      if (latest.run.id !== ledger.run.id)
        throw new InputError("No file was changed, since another run came in between.", "Run undo again.");
      const changed = { ...latest, undos: await change(latest.undos) };
      return tree && series.id === latest.series.id ? recounted(changed, tree) : changed;
    },
    { touchesTree: series.branch === null },
  );
}

/** The user may have typed while the question was open, so the tree is looked at once more. */
async function restore(subject: Subject, tree: WorkingTree, plan: Plan, applied: Applied): Promise<void> {
  const { address, series } = subject;
  const { snapshot: now } = await tree.snapshot(plan.now);
  await assertSameBranch(subject, tree, now);
  const typed = await changedPaths(tree, plan.now, now);
  for (const { path } of plan.steps)
    if (typed.has(path)) applied.refused.push({ path, why: "it was edited while the question was open" });

  const asideFolder = join(privateFolder(address), "aside", `undo-${Date.now()}`);
  await clearDrafts(tree, series, plan, asideFolder);
  const steps = plan.steps.filter(({ path }) => !typed.has(path));
  // Removals go first: a file that one round added may stand where an earlier round deleted a folder.
  const isRemoval = ({ status }: Step) => status === "deleted";
  for (const part of [steps.filter(isRemoval), steps.filter((step) => !isRemoval(step))]) {
    for (const group of groupBy(part, ({ to }) => to.id).values()) {
      const paths = group.map(({ path }) => path);
      const report = await tree.restore(group[0]?.to ?? plan.now, paths, asideFolder);
      applied.done = applied.done.concat([...new Set([...report.restored, ...report.movedAside])]);
      applied.refused = applied.refused.concat(report.skipped);
      if (report.movedAside.length > 0) applied.asideFolder = asideFolder;
    }
  }
}

/** A kill between the writing of a file's draft and its renaming leaves the draft in the tree. */
async function clearDrafts(tree: WorkingTree, { baseline }: Series, { now }: Plan, asideFolder: string) {
  const { files } = await tree.compare(baseline, now);
  const drafts = files.filter(({ path, status }) => status === "added" && DRAFT.test(path)).map(({ path }) => path);
  if (drafts.length > 0) await tree.restore(baseline, drafts, asideFolder);
}

async function changedPaths(tree: WorkingTree, from: Plan["now"], to: Plan["now"]): Promise<Set<string>> {
  return new Set((await tree.compare(from, to)).files.map(({ path }) => path));
}

function noneApplied(): Applied {
  return { done: [], refused: [], asideFolder: null };
}

function logged({ address, series }: Subject, what: string, applied: Applied): Applied {
  appendLog(address.repository.root, series.id, `${what}: ${plural(applied.done.length, "file")} put back`);
  return applied;
}
