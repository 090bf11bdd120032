import { mkdirSync, readFileSync } from "node:fs";
import { execa } from "execa";
import type { Ledger } from "../../lib/engine/state/ledger.ts";
import { findingsOf, usageOf } from "../../lib/engine/state/queries.ts";
import type { Usage } from "../../lib/engine/state/replies.ts";
import { type Result, resultSchema } from "../../lib/engine/state/result.ts";
import { InputError } from "../../lib/errors.ts";
import { asLedger, parseJson } from "../../lib/store/parse-ledger.ts";
import { CLI, commitAll } from "../scratch.ts";
import { copyProject, type Project, SCOPE } from "./projects.ts";
import { type Score, score } from "./score.ts";

export const ARMS = ["one pass", "loop"] as const;
export type Arm = (typeof ARMS)[number];

const ARM_FLAGS: Record<Arm, string[]> = {
  "one pass": ["--max-rounds", "1", "--no-narration-strip", "--no-docs-pass"],
  loop: ["--check", "node --test"],
};

const AGENT_STEPS = ["review", "specialist", "fix", "finalize"];
/** Nobody's judgement is to blame for these, so they are not scored. */
const MISHAPS = ["reviewer-unavailable", "reviewer-failed", "fixer-failed", "rate-limited", "task-failed", "cancelled"];

export interface Trial extends Score, Usage {
  project: string;
  arm: Arm;
  folder: string;
  outcome: string;
  claims_done: boolean;
  /** Why the run says nothing of the agents' worth. */
  mishap: string | null;
  calls: number;
  ms: number;
}

/** Runs the built command line on a copy of the project in `folder`, and scores what it leaves. */
export async function runTrial(project: Project, arm: Arm, flags: readonly string[], folder: string): Promise<Trial> {
  mkdirSync(folder, { recursive: true });
  copyProject(project, folder);
  await commitAll(folder);
  const scope = SCOPE.flatMap((glob) => ["--scope", glob]);
  const args = [CLI, "run", ".", "--json", ...scope, ...flags, ...ARM_FLAGS[arm]];
  const { stdout, stderr } = await execa(process.execPath, args, { cwd: folder, stdin: "ignore", reject: false });
  if (stdout === "") throw new InputError(`The command line gave no result: ${stderr}\n`, "Run `npm run bundle`.");
  const result = resultSchema.parse(JSON.parse(stdout));
  if (result.ledger_path === "" || result.halted === "reviewer-unavailable")
    throw new InputError(`The run could not start: ${result.notes.join(" ")}`, "Nothing was scored.");

  const ledger = asLedger(parseJson(readFileSync(result.ledger_path, "utf8"), result.ledger_path), result.ledger_path);
  // The command line always reviews a fix. One pass would not, so that review is neither heard nor charged.
  const steps = ledger.run.steps.filter(({ round }) => arm === "loop" || round <= 1);
  const calls = steps.filter(({ kind }) => AGENT_STEPS.includes(kind));
  const claimsDone = arm === "loop" ? result.converged : passClaimsDone(ledger);
  const isCutShort = MISHAPS.includes(result.halted) && (arm === "loop" || result.fix_rounds === 0);
  return {
    project: project.name,
    arm,
    folder,
    outcome: arm === "loop" ? outcomeOf(result) : claimsDone ? "done" : "not done",
    claims_done: claimsDone,
    mishap: isCutShort ? `${result.halted}: ${result.notes.at(-1)}` : null,
    ...(await score(project, folder, claimsDone)),
    calls: calls.length,
    ...usageOf({ ...ledger.run, steps: calls }),
    ms: steps.reduce((sum, { ms }) => sum + ms, 0),
  };
}

/** One pass has no guard and no second look: it is done once the fixer has answered every blocker without asking for help. */
function passClaimsDone(ledger: Ledger): boolean {
  const [first] = ledger.rounds;
  if (!first) return false;
  const inFirstRound = findingsOf(ledger).flatMap(({ history }) => history.filter(({ round }) => round <= 1));
  if (inFirstRound.some(({ event }) => event === "parked")) return false;
  return first.blockers === inFirstRound.filter(({ event }) => event === "fixed" || event === "rejected").length;
}

function outcomeOf({ outcome, halted, escalation }: Result): string {
  const why = escalation?.type ?? halted;
  return why ? `${outcome} (${why})` : outcome;
}
