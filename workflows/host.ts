// All that the Workflow tool gives a script. It has no files, shell, clock or random numbers.

export interface AgentOptions {
  schema: object;
  label: string;
  agentType?: string;
  model?: string;
  effort?: string;
}

declare const args: unknown;
declare function agent(prompt: string, options: AgentOptions): Promise<unknown>;
declare function phase(title: string): void;
declare function log(line: string): void;

export const host = { args: typeof args === "undefined" ? undefined : args, agent, phase, log };

/** The host's errors come from another realm, so `instanceof` does not know them. */
export function wordsOf(error: unknown): string {
  return String(typeof error === "object" && error !== null && "message" in error ? error.message : error);
}
