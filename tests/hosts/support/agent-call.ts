import { onTestFinished, vi } from "vitest";
import { callAgent } from "../../../lib/agents/call-agent.ts";
import type { AgentCall } from "../../../lib/agents/types.ts";
import type { AgentRole } from "../../../lib/engine/state/work-kinds.ts";
import { startAnthropic } from "./anthropic.ts";
import { hostEnv, reviewKit } from "./clients.ts";
import { startOpenAi } from "./openai.ts";

export const FINDING = {
  file: "sum.js",
  line: 1,
  class: "logic",
  severity: "major",
  title: "It subtracts",
  evidence: "a - b",
};
export const REVIEW = { findings: [FINDING], rulings: [] };
export const FIX = { verdicts: [{ id: "sum.js:1:logic", verdict: "fixed", reason: "It adds now" }] };
export const FLAWED = { "sum.js": "export const sum = (a, b) => a - b;\n" };

/** Until the test ends, the clients that this process starts get this environment. */
export function enterHost(env: Record<string, string>) {
  vi.unstubAllEnvs();
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return env;
}

export async function scriptClaude(script: Parameters<typeof startAnthropic>[0], claude?: "current" | "older") {
  const anthropic = await startAnthropic(script);
  onTestFinished(anthropic.close);
  return { ...anthropic, env: enterHost(hostEnv({ anthropic, claude })) };
}

export async function scriptCodex(script: Parameters<typeof startOpenAi>[0]) {
  const openai = await startOpenAi(script);
  onTestFinished(openai.close);
  return { ...openai, env: enterHost(hostEnv({ openai })) };
}

type CallOptions = Partial<AgentCall> & { role?: AgentRole; prompt?: string };

export function agentCall(spec: AgentCall["spec"], root: string, options: CallOptions = {}): AgentCall {
  const { role = "review", prompt = "Look at sum.js.", ...rest } = options;
  const request = { role, round: 1, target: ".", scope: ["**"], decisions: [], findings: [], prompt };
  const defaults = { timeoutMs: 60_000, pluginDirs: [reviewKit], untrusted: false, costLeftUsd: null };
  return { spec, request, root, ...defaults, ...rest };
}

export const ask = (...call: Parameters<typeof agentCall>) => callAgent(agentCall(...call));
