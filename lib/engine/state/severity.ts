import * as z from "zod";

export const SEVERITIES = ["critical", "major", "minor", "info"] as const;
export const severitySchema = z.enum(SEVERITIES);
export type Severity = z.infer<typeof severitySchema>;

export function atLeast(severity: Severity, bar: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(bar);
}

export function higher(one: Severity, other: Severity): Severity {
  return atLeast(one, other) ? one : other;
}

export function bySeverity(one: { severity: Severity }, other: { severity: Severity }): number {
  return SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity);
}

export function countBySeverity(items: readonly { severity: Severity }[]): Record<Severity, number> {
  const counts = { critical: 0, major: 0, minor: 0, info: 0 };
  for (const { severity } of items) counts[severity] += 1;
  return counts;
}
