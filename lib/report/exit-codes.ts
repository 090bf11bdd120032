import type { Result } from "../engine/state/result.ts";

export const EXIT = { converged: 0, capped: 1, usage: 2, escalation: 3, halted: 4, stillRunning: 5 } as const;

export function exitCodeOf(result: Result): number {
  return result.halted === "bad-input" ? EXIT.usage : EXIT[result.outcome];
}
