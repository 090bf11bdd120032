import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { headingsOf } from "../../engine/findings/headings.ts";
import type { Ledger } from "../../engine/state/ledger.ts";
import { InputError } from "../../errors.ts";
import { findRepository } from "../../system/git/repository.ts";
import type { Repository } from "../../system/snapshots/types.ts";
import { earlierLedger } from "../earlier-ledger.ts";
import type { GivenOptions } from "../settings.ts";
import { assertNotEmptyDecision } from "../settings.ts";
import { findPlanFile, type PlanFile } from "./plan-file.ts";

export interface PlanRequest extends GivenOptions {
  cwd: string;
  /** Empty if none was given. */
  topic: string;
  file?: string;
  fromDraft?: boolean;
  overwrite?: boolean;
  panel?: boolean;
  interviewed?: boolean;
  decision?: string;
  fresh?: boolean;
  out?: string;
}

/** What a request comes to, given the file and the ledger that are there. */
export interface PlanSubject {
  /** Null until the folder has been made a repository. */
  repository: Repository | null;
  root: string;
  out: string | undefined;
  file: PlanFile;
  earlier: Ledger | null;
  topic: string;
  fromDraft: boolean;
  /** It goes on with the ledger's open series. */
  continues: boolean;
  /** A plan is there, and nobody has said whether to take it or to replace it. */
  isInTheWay: boolean;
}

/** Writes nothing. */
export async function planSubject(request: PlanRequest): Promise<PlanSubject> {
  const { overwrite = false, decision } = request;
  if (request.fromDraft && overwrite)
    throw new InputError("--from-draft keeps the plan and --overwrite replaces it.", "Give one of them.");
  assertNotEmptyDecision(decision);

  const cwd = realpathSync.native(request.cwd);
  const repository = await findRepository(cwd);
  const root = repository?.root ?? cwd;
  const out = request.out === undefined ? undefined : resolve(cwd, request.out);
  const file = findPlanFile(root, cwd, request.file);
  if (request.fromDraft && file.text === "")
    throw new InputError(`There is no draft in ${file.path}.`, "Write one, name it with --file, or drop --from-draft.");

  const earlier = repository && earlierLedger(repository, { mode: "plan", target: file.path }, out);
  const given = request.topic.trim() === "" ? "" : request.topic;
  const goesOn = given === "" ? request.fromDraft || decision !== undefined : isTopicOf(earlier, given);
  const open = earlier && goesOn && !overwrite && !earlier.series.ended ? earlier : null;
  const fromDraft = file.text !== "" && Boolean(request.fromDraft || (open && decision !== undefined));
  return {
    repository,
    root,
    out,
    file,
    earlier,
    topic: open?.run.settings.topic ?? (given || (fromDraft ? titleOf(file) : "")),
    fromDraft,
    continues: open !== null && !request.fresh,
    isInTheWay: file.text !== "" && !fromDraft && !overwrite,
  };
}

function isTopicOf(ledger: Ledger | null, topic: string): boolean {
  const { topic: recorded, plan } = ledger?.run.settings ?? {};
  return recorded === topic || Boolean(plan?.interview_used && recorded?.startsWith(`${topic}\n`));
}

function titleOf({ path, text }: PlanFile): string {
  return headingsOf(text)[0]?.title ?? path;
}
