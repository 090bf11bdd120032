import { type Answer, beginRequest, type HostTask, MARKER, type Stage } from "../lib/claude-code/workflow/protocol.ts";
import type { RelayRequest } from "../lib/claude-code/workflow/relay-request.ts";
import { refusal } from "../lib/engine/state/refusal.ts";
import type { HaltReason, Result } from "../lib/engine/state/result.ts";
import { isMapping } from "../lib/text.ts";
import { Agents } from "./agents.ts";
import { host } from "./host.ts";
import { sendRequest } from "./relay.ts";

const NO_HOOK =
  "The plugin's hook did not answer, so nothing could be recorded or guarded. Hooks may be disabled, or `node` missing: `code-improver doctor` tells. The command line needs no hooks: `code-improver run <target> --reviewer <SPEC>`.";

const FAILED: Record<Stage, HaltReason> = {
  review: "reviewer-failed",
  fix: "fixer-failed",
  finalize: "finalize-check-failed",
};

/** The script's view of a run: the hook's latest answer, and which of its tasks have been started. */
export class Run {
  result: Result | null = null;
  private latest: Answer["run"] = null;
  private tasks: HostTask[] = [];
  private readonly started = new Set<string>();
  private readonly logged = new Set<string>();
  private readonly agents = new Agents();
  private announceEnd = () => {};
  private readonly ended = new Promise<void>((resolve) => {
    this.announceEnd = resolve;
  });

  get next(): Stage | "elsewhere" {
    return this.unstarted()[0]?.stage ?? "elsewhere";
  }

  begin(args: unknown): Promise<void> {
    return this.relay(beginRequest(args), "task-failed");
  }

  wait(): Promise<void> {
    return this.relay({ kind: "wait", run: this.id }, "task-failed");
  }

  /** Runs a stage's tasks side by side, and each that they lead to (specialists, a retry, a batch) as it comes. */
  async perform(stage: Stage): Promise<void> {
    const tasks = this.unstarted().filter((task) => task.stage === stage);
    for (const { ticket } of tasks) this.started.add(ticket);
    const attended = Promise.all(tasks.map((task) => this.attend(task).then(() => this.perform(stage))));
    // Once there is a result, as after a cancel, a panel's other agents would work for nothing.
    await Promise.race([attended, this.ended]);
    if (this.result) this.announceEnd();
  }

  private get id(): string {
    return this.latest?.id ?? "";
  }

  private unstarted(): HostTask[] {
    return this.result ? [] : this.tasks.filter(({ ticket }) => !this.started.has(ticket));
  }

  private async attend(task: HostTask): Promise<void> {
    host.phase(task.phase);
    const outcome = await this.agents.call(task);
    if (this.result) return;
    if ("how" in outcome) {
      await this.relay({ kind: "fail", run: this.id, ticket: task.ticket, ...outcome }, FAILED[task.stage]);
    } else if (!this.hear(outcome.reply)) {
      // The hook may have failed only this once, and can then close the ledger.
      await this.relay({ kind: "unheard", run: this.id, message: NO_HOOK }, "hooks-unavailable");
    }
  }

  private async relay(request: RelayRequest, reasonIfLost: HaltReason): Promise<void> {
    const outcome = await sendRequest(request, this.latest?.patienceMs ?? 0);
    if ("lost" in outcome) {
      const cause = "message" in request ? `${request.message} ` : "";
      const remedy = "What the ledger holds is whole: run again to carry on, or close it with `code-improver cancel`.";
      this.result ??= refusal(reasonIfLost, `${cause}The relay agent failed: ${outcome.lost} ${remedy}`);
    } else if (!this.hear(outcome.reply)) this.result ??= refusal("hooks-unavailable", NO_HOOK);
  }

  /** Takes in the hook's answer. False if the reply is a model's own words, which count for nothing. */
  private hear(reply: unknown): boolean {
    if (!isMapping(reply) || !isMapping(reply[MARKER])) return false;
    // The sandbox has no room for a validator; the secret vouches for the rest.
    const { run, progress, tasks, result } = reply[MARKER] as unknown as Answer;
    if (!run) {
      if (result?.outcome !== "halted") return false;
      this.result ??= result;
      return true;
    }
    if (!run.secret || run.secret !== (this.latest ?? run).secret) return false;
    // Agents that ran side by side may return out of order.
    if (run.revision < (this.latest?.revision ?? 0)) return true;
    this.latest = run;
    this.tasks = tasks;
    this.result ??= result;
    for (const line of progress.filter((each) => !this.logged.has(each))) {
      this.logged.add(line);
      host.log(line);
    }
    return true;
  }
}
