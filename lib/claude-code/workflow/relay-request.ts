import * as z from "zod";

/** What the script asks of the hook when it has no agent's reply to hand in. */
export const relayRequestSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("begin"), args: z.unknown() }),
  z.object({ kind: z.literal("wait"), run: z.string() }),
  z.object({
    kind: z.literal("fail"),
    run: z.string(),
    ticket: z.string(),
    how: z.enum(["no-answer", "threw", "not-installed", "overdue"]),
    message: z.string(),
  }),
  z.object({ kind: z.literal("unheard"), run: z.string(), message: z.string() }),
]);
export type RelayRequest = z.infer<typeof relayRequestSchema>;
export type FailureReport = Extract<RelayRequest, { kind: "fail" }>;
