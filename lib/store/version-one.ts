import * as z from "zod";
import type { Finding } from "../engine/state/finding.ts";
import type { Decision, Memory } from "../engine/state/ledger.ts";
import { newFinding } from "../engine/state/record.ts";
import { severitySchema } from "../engine/state/severity.ts";

const RUN = "version-1";
const text = z
  .string()
  .nullish()
  .transform((value) => value ?? "");

const findingSchema = z.object({
  id: z.string().optional(),
  file: text,
  line: z.coerce.number().int().min(0).catch(0),
  class: text,
  severity: z.string().toLowerCase().pipe(severitySchema),
  title: text,
  evidence: text,
  status: z.enum(["open", "fixed", "rejected", "deferred"]),
  verified: z.boolean().nullish(),
  verdict_reason: text,
  rounds_seen: z.array(z.number()).catch([]),
  fixed_rounds: z.array(z.number()).catch([]),
});
type OldFinding = z.infer<typeof findingSchema>;

const ledgerSchema = z.looseObject({
  findings: z.record(z.string(), findingSchema),
  decisions: z.array(z.string()).default([]),
});

/** What a version 1 ledger knows, or why it cannot be read. */
export function importVersionOne(value: unknown): Memory | string {
  const parsed = ledgerSchema.safeParse(value);
  if (!parsed.success) return z.prettifyError(parsed.error);
  const { findings, decisions, ...imported } = parsed.data;
  return {
    findings: Object.fromEntries(Object.entries(findings).map(([id, finding]) => [id, convert(id, finding)])),
    decisions: decisions.map(toDecision),
    imported,
  };
}

function convert(id: string, old: OldFinding): Finding {
  const { file, line, severity, title, evidence, verdict_reason: reason } = old;
  const entry = (round: number, event: "reported" | "fixed" | "rejected", words: string) => ({
    run: RUN,
    round,
    event,
    by: "version 1",
    text: words,
  });
  return newFinding(id, {
    origin: "reviewer",
    file,
    line,
    class: old.class || "general",
    severity,
    title,
    evidence,
    series: RUN,
    status: statusOf(old),
    history: [
      ...old.rounds_seen.map((round) => entry(round, "reported", title)),
      ...old.fixed_rounds.map((round) => entry(round, "fixed", old.status === "fixed" ? reason : "")),
      ...(old.status === "rejected" ? [entry(old.rounds_seen.at(-1) ?? 0, "rejected", reason)] : []),
    ].sort((one, other) => one.round - other.round),
  });
}

/** A fix that no review verified is only the fixer's word, so it is still pending. */
function statusOf({ status, verified }: OldFinding): Finding["status"] {
  if (status === "rejected") return "rejected";
  return status === "fixed" && verified ? "resolved" : "open";
}

function toDecision(words: string, index: number): Decision {
  return { id: `D${index + 1}`, kind: "decision", about: null, text: words, at: "", revoked: false, lifted: null };
}
