import type { AgentSpec } from "../engine/state/agent-spec.ts";
import type { AgentReply, Usage } from "../engine/state/replies.ts";
import type { AgentRole } from "../engine/state/work-kinds.ts";
import type { Supervision } from "../system/process/run-process.ts";

/** What a `command:` agent reads on stdin. */
export interface AgentRequest {
  role: AgentRole;
  round: number;
  target: string;
  scope: string[];
  decisions: string[];
  findings: object[];
  prompt: string;
  finalize?: true;
}

export interface AgentCall extends Supervision {
  spec: AgentSpec;
  request: AgentRequest;
  /** The root of the tree under work. */
  root: string;
  timeoutMs: number;
  /** Plugin folders that a Claude Code child should load beside the installed ones. */
  pluginDirs: readonly string[];
  /** The tree is someone else's work: none of its settings, hooks or instructions may be loaded. */
  untrusted: boolean;
  /** What is left of the run's cost cap. */
  costLeftUsd: number | null;
}

export interface AgentOutcome {
  reply: AgentReply;
  usage: Usage;
}
