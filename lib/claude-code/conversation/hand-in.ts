import { readFileSync, renameSync } from "node:fs";
import { readModelReply } from "../../agents/replies/model-reply.ts";
import type { Ledger } from "../../engine/state/ledger.ts";
import { type AgentReply, failure } from "../../engine/state/replies.ts";
import type { Task } from "../../engine/state/task.ts";
import { planText } from "../../request/plan/plan-file.ts";
import { step, stopRun } from "../../run/step.ts";
import { readControls } from "../../store/state-file.ts";
import { storedTreeOf } from "../../store/work-tree.ts";
import { decodeFile } from "../../system/decode.ts";
import { statOf } from "../../system/disk.ts";
import { pathInside } from "../../system/inside.ts";
import { cleanText, tryJson } from "../../text.ts";
import type { Conversation } from "./marker.ts";
import { isAuthors, verdictsFile } from "./runner-files.ts";

/** Moves the run on by what the turn has left on disk, if anything. Null if it was replaced meanwhile. */
export async function handIn(conversation: Conversation): Promise<Ledger | null> {
  const { address, ledger } = conversation;
  if (ledger.result) return ledger;
  const { signal = "none" } = readControls(ledger);
  if (signal !== "none") {
    const reason = signal === "force_done" ? "force-done" : "cancelled";
    return stopRun(address, ledger.run.id, reason, `Ended early by decision_signal: ${signal}. NOT converged.`);
  }

  const task = ledger.run.pending.find(isAuthors);
  if (!task) return ledger;
  if (task.work.kind !== "draft") return handInVerdicts(conversation, task);
  if (!(await hasDraft(conversation))) return ledger;
  return step(address, task.ticket, { kind: "fix", verdicts: [], new_files: [] });
}

async function hasDraft({ address, ledger: { run } }: Conversation): Promise<boolean> {
  const { target } = run.settings;
  const before = await storedTreeOf(address.repository, run).read(run.current, [target]);
  return !["", cleanText(before.get(target) ?? "").trim()].includes(planText(run.work_root, target));
}

async function handInVerdicts({ address, ledger }: Conversation, task: Task): Promise<Ledger | null> {
  const path = pathInside(address.repository.root, verdictsFile(ledger, task));
  if (!statOf(path)?.isFile()) return ledger;
  const next = await step(address, task.ticket, readVerdicts(path, ledger.run.work_root));
  // A refused reply keeps its ticket, and must not be counted a second time.
  if (next?.run.pending.some(({ ticket }) => ticket === task.ticket)) renameSync(path, `${path}.refused`);
  return next;
}

function readVerdicts(path: string, root: string): AgentReply {
  const value = tryJson(cleanText(decodeFile(readFileSync(path))));
  if (value === undefined) return failure("bad-reply", "The file of verdicts was not valid JSON.");
  return readModelReply("fix", value, root);
}
