import * as z from "zod";

/** What the scripted reviewer and fixer are to do with one commit, and what they have done so far. */
export const scriptSchema = z.object({
  subject: z.string(),
  place: z.object({ file: z.string(), line: z.number() }),
  /** An export of the commit. */
  fixed: z.string(),
  changes: z.array(z.object({ path: z.string(), status: z.enum(["added", "modified", "deleted"]) })),
  pins: z.array(z.string()),
  changed_tests: z.array(z.string()),
  reported: z.boolean().default(false),
  /** A finding's id for each verdict given on it. */
  answered: z.array(z.string()).default([]),
  /** What the fixer had been told when it withdrew its pins. */
  withdrawn: z.string().nullable().default(null),
});
export type Script = z.infer<typeof scriptSchema>;

const findingSchema = z.object({
  id: z.string(),
  file: z.string(),
  class: z.string(),
  title: z.string(),
  history: z.array(z.string()).default([]),
});
type Finding = z.infer<typeof findingSchema>;

export const requestSchema = z.object({ role: z.string(), findings: z.array(findingSchema) });

export const DEFECT = "replayed-defect";

/** Reports one finding, and from then on passes everything. */
export function review(script: Script, pending: readonly Finding[]) {
  const defect = { ...script.place, class: DEFECT, severity: "major", title: script.subject, evidence: script.subject };
  const findings = script.reported ? [] : [defect];
  script.reported = true;
  return { findings, rulings: pending.map(({ id }) => ({ id, ruling: "resolved", reason: "It is right." })) };
}

/** Stands by the commit as it is. It withdraws pins and declares changes when told to, and otherwise asks the user. */
export function fix(script: Script, findings: readonly Finding[]) {
  const isFirstCall = script.answered.length === 0;
  const files = script.changes.map(({ path }) => path);
  const verdicts = findings.map(({ id, class: kind, title, history }) => {
    const earlier = script.answered.filter((answered) => answered === id).length;
    script.answered.push(id);
    const fixed = { id, verdict: "fixed", reason: script.subject };
    if (kind === DEFECT && earlier === 0) return { ...fixed, pins: script.pins, files };
    if (kind === DEFECT && earlier === 1) {
      script.withdrawn = history.findLast((entry) => entry.startsWith("proof")) ?? history.join(" ");
      return { ...fixed, pins: [], files };
    }
    if (isFirstCall || (kind === "weakened-test" && earlier === 0)) return fixed;
    return { id, verdict: "needs-decision", reason: `The commit stands, but the loop holds ${kind}: ${title}` };
  });
  const toldOf = findings.filter((finding) => finding.class === "weakened-test").map(({ file }) => file);
  script.changed_tests = [...new Set([...script.changed_tests, ...toldOf])];
  const finding = script.answered.find((id) => id.endsWith(DEFECT));
  return {
    verdicts,
    new_files: script.changes.filter(({ status }) => status === "added").map(({ path }) => path),
    changed_tests: (isFirstCall ? script.changed_tests : toldOf).map((file) => ({
      file,
      finding,
      why: script.subject,
    })),
  };
}
