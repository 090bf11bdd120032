import { join } from "node:path";
import { fixPrompt } from "../../../lib/agents/prompts/fix.ts";
import { reviewPrompt } from "../../../lib/agents/prompts/review.ts";
import { decide } from "../../../lib/engine/findings/decisions.ts";
import type { Ledger } from "../../../lib/engine/state/ledger.ts";
import { findingsOf } from "../../../lib/engine/state/queries.ts";
import { type Bench, type Figure, shown } from "../figures.ts";
import { packedRepository, sourceFiles, sourcePath } from "../repositories.ts";
import { reportAt, ScriptedRun } from "../scripted-run.ts";
import { makeStopwatch, type Stopwatch } from "../stopwatch.ts";

/** The few already fill the room that a reviewer's prompt has for known findings. */
const [FEW, MANY] = [250, 1000];
const CLOSURES = ["resolved", "rejected", "wont-fix"] as const;
type Closure = (typeof CLOSURES)[number];
type Prompts = Record<"reviewer" | "fixer", string>;

export async function promptRows({ folder }: Bench): Promise<Figure[]> {
  const time = await makeStopwatch(folder);
  const cases: { closure: Closure; few: Prompts; many: Prompts }[] = [];
  for (const closure of CLOSURES) {
    const promptsWith = (count: number) => promptsAfter(closure, count, join(folder, `${closure}-${count}`), time);
    cases.push({ closure, few: await promptsWith(FEW), many: await promptsWith(MANY) });
  }
  return (["reviewer", "fixer"] as const).map((role) => {
    const ratios = cases.map(({ few, many }) => many[role].length / few[role].length);
    const each = cases.map(
      ({ closure, few, many }) => `${closure} ${shown(many[role].length)} against ${shown(few[role].length)}`,
    );
    const stable = sharedStart(cases.flatMap(({ few, many }) => [few[role], many[role]]));
    return {
      what: `The ${role}'s prompt, ${shown(MANY)} closed findings against ${FEW}, at worst`,
      samples: [Math.max(...ratios)],
      unit: "×",
      target: 1.5,
      detail: `characters: ${each.join("; ")}. The first ${shown(stable)} never differ`,
    };
  });
}

/** With one finding pending and no diff: the shorter the rest of a prompt, the more the closed findings weigh. */
async function promptsAfter(closure: Closure, count: number, root: string, time: Stopwatch): Promise<Prompts> {
  const run = await ScriptedRun.start(await packedRepository(root, sourceFiles(MANY / 10)), time);
  const work = run.ledger.run.pending[0]?.work;
  const reports = Array.from({ length: count }, (_, at) => reportAt(sourcePath(Math.floor(at / 10)), 1 + (at % 10)));
  const pending = reportAt(sourcePath(0), 20);
  if (closure === "wont-fix") run.review([...reports, pending]);
  else {
    run.review(reports);
    run.fix(closure === "resolved" ? "fixed" : "rejected");
    run.review([pending]);
  }
  const ledger = closure === "wont-fix" ? wontFixAllButLast(run.ledger) : run.ledger;
  const ids = findingsOf(ledger).flatMap(({ id, status }) => (status === closure ? [] : id));
  if (work?.kind !== "review" || ids.length !== 1) throw new Error(`The findings did not end as ${closure}.`);
  // Each run has a root of its own, where a user's would not.
  const placed = { ...ledger, run: { ...ledger.run, repo_root: "/project", work_root: "/project" } };
  return { reviewer: reviewPrompt(placed, { ...work, ids }, {}), fixer: fixPrompt(placed, ids) };
}

/** `decide` copies its ledger, so each call is given only the finding that it is about. */
function wontFixAllButLast(ledger: Ledger): Ledger {
  for (const finding of findingsOf(ledger).slice(0, -1)) {
    const alone = { ...ledger, findings: { [finding.id]: finding }, decisions: [], rounds: [] };
    const run = { ...ledger.run, pending: [], batches: [] };
    const decided = decide({ ...alone, run }, finding.id, "wont-fix", "Callers rely on it.", run.updated_at);
    Object.assign(ledger.findings, decided.findings);
    ledger.decisions.push(...decided.decisions);
  }
  return ledger;
}

export function sharedStart([first = "", ...others]: readonly string[]): number {
  let length = 0;
  while (length < first.length && others.every((text) => text[length] === first[length])) length += 1;
  return length;
}
