import * as z from "zod";

const tuning = { model: z.string().optional(), effort: z.string().optional(), notes: z.string().optional() };

export const agentSpecSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["agent", "skill"]), name: z.string(), ...tuning }),
  z.object({ kind: z.enum(["claude", "codex"]), ...tuning }),
  z.object({ kind: z.literal("command"), command: z.string() }),
  // The model the user is talking to: it writes the plan in plan mode.
  z.object({ kind: z.literal("conversation") }),
]);
export type AgentSpec = z.infer<typeof agentSpecSchema>;

/** The SPEC as a user writes it. */
export function formatSpec(spec: AgentSpec): string {
  switch (spec.kind) {
    case "agent":
    case "skill":
      return `${spec.kind}:${spec.name}`;
    case "claude":
    case "codex":
      return spec.model ? `${spec.kind}:${spec.model}` : spec.kind;
    case "command":
      return `command:${spec.command}`;
    case "conversation":
      return spec.kind;
  }
}

export function isModel(spec: AgentSpec): boolean {
  return spec.kind !== "command";
}
