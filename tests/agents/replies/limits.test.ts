import { expect, it } from "vitest";
import {
  MAX_EVIDENCE_CHARS,
  MAX_FINDINGS,
  MAX_REPLY_BYTES,
  MAX_YAML_BYTES,
} from "../../../lib/agents/replies/limits.ts";
import { readModelReply } from "../../../lib/agents/replies/model-reply.ts";
import { badReply, FINDING, ROOT, readOutput } from "./samples.ts";

const fromModel = (value) => readModelReply("review", value, ROOT);

it("reads ten thousand findings, to the last", () => {
  const findings = Array.from({ length: 10_000 }, (_, line) => ({ ...FINDING, line }));
  expect(readOutput({ findings }).findings.map(({ line }) => line)).toEqual(findings.map(({ line }) => line));
});

it("refuses more findings than the limit rather than drop some", () => {
  expect(fromModel({ findings: Array(MAX_FINDINGS + 1).fill(FINDING) })).toEqual(badReply(/over the limit of 50000/));
});

it("refuses a reply that is too large", () => {
  expect(fromModel({ findings: [], notes: "x".repeat(MAX_REPLY_BYTES) })).toEqual(badReply(/limit of 64 MB/));
  expect(readOutput(`findings: [] # ${"x".repeat(MAX_YAML_BYTES)}`)).toEqual(
    badReply(/YAML is over the limit of 8 MB/),
  );
});

it.each([
  ["JSON", `{"findings": ${"[".repeat(100_000)}${"]".repeat(100_000)}}`],
  ["YAML's flow style", `findings: ${"[".repeat(100_000)}`],
  ["YAML's block style", `findings:\n${"- ".repeat(100_000)}x`],
  ["YAML that holds itself", "findings: &self [*self]"],
])("refuses deep nesting in %s", (_, output) => expect(readOutput(output)).toEqual(badReply(/nested deeper/)));

it("refuses YAML whose aliases multiply", () => {
  const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
  expect(readOutput(`a0: &a0 [x]\n${levels.join("\n")}\nfindings: *a12`)).toEqual(badReply(/alias/));
});

it("clips long evidence with a mark and keeps the finding", () => {
  const [finding] = fromModel({ findings: [{ ...FINDING, evidence: "x".repeat(MAX_EVIDENCE_CHARS + 7) }] }).findings;
  expect(finding).toEqual({ ...FINDING, evidence: `${"x".repeat(MAX_EVIDENCE_CHARS)}… [7 more characters]` });
});

it("names a few of many problems and counts the rest", () => {
  expect(fromModel({ findings: Array(100).fill(1) })).toEqual(badReply(/^.{1,400}; and 95 more\.$/));
});
