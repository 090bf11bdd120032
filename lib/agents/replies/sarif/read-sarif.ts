import { type Failure, failure, type Report, type ReviewReply } from "../../../engine/state/replies.ts";
import type { Severity } from "../../../engine/state/severity.ts";
import { clip, listSome, oneLine } from "../../../text.ts";
import { classOf, titleOf } from "../finding.ts";
import { MAX_EVIDENCE_CHARS } from "../limits.ts";
import { repositoryPaths, type ToRepositoryPath } from "../paths.ts";
import { parseOrRefuse, Refusal, refuseTooManyFindings } from "../refusal.ts";
import { pathOf } from "./locations.ts";
import { levelOf, ruleOf, textOf } from "./rules.ts";
import { logSchema, type Result, type Run } from "./schema.ts";

const SEVERITY_OF_LEVEL = {
  error: "major",
  warning: "minor",
  note: "info",
  none: "info",
} as const satisfies Record<string, Severity>;

/** A SARIF 2.1.0 log as a complete listing. One failed run fails it, since the listing would not be complete. */
export function readSarif(value: unknown, root: string): ReviewReply | Failure {
  const { runs } = parseOrRefuse(logSchema, value);
  if (runs.length === 0) return failure("failed", "Its SARIF log has no run, so nothing was analysed.");
  const toPath = repositoryPaths(root);
  for (const run of runs) {
    if (run.externalPropertyFileReferences?.results.length) {
      throw new Refusal("its SARIF log keeps results in other files; have the tool print them all");
    }
    const why = whyFailed(run, toPath);
    if (why) return failure("failed", `${clip(run.tool.driver.name ?? "The tool", 80)} did not finish: ${why}`);
  }
  const problems = runs.flatMap((run) => (run.results ?? []).filter(isProblem).map((result) => ({ result, run })));
  refuseTooManyFindings(problems.length);
  const findings = problems.map(({ result, run }) => reportOf(result, run, toPath));
  return { kind: "review", findings, rulings: null, specialists: [] };
}

function whyFailed(run: Run, toPath: ToRepositoryPath): string | null {
  for (const invocation of run.invocations) {
    const errors = [...invocation.toolExecutionNotifications, ...invocation.toolConfigurationNotifications]
      .filter(({ level }) => level === "error")
      .map(({ message, locations }) => {
        const file = toPath(pathOf(locations[0]?.physicalLocation?.artifactLocation, run));
        return clip(oneLine(`${file && `${file}:`} ${message?.text ?? message?.id ?? "an error"}`), 300);
      });
    if (errors.length > 0) return listSome(errors, 3);
    if (invocation.executionSuccessful === false) {
      return clip(invocation.exitCodeDescription || "its SARIF log says that it failed.", 300);
    }
  }
  return run.results ? null : "its SARIF log has no list of results, not even an empty one.";
}

function isProblem({ kind, baselineState, suppressions }: Result): boolean {
  if (kind === "pass" || kind === "notApplicable" || kind === "informational") return false;
  if (baselineState === "absent") return false;
  return suppressions.length === 0 || suppressions.some(({ status }) => status && status !== "accepted");
}

function reportOf(result: Result, run: Run, toPath: ToRepositoryPath): Report {
  const rule = ruleOf(result, run);
  const place = result.locations.find((location) => location.physicalLocation)?.physicalLocation;
  const message = textOf(result.message, rule).trim() || textOf(rule.rule?.shortDescription, rule).trim();
  const suggestion = textOf(result.fixes[0]?.description, rule).trim();
  const ruleId = classOf(rule.id, "command");
  return {
    file: toPath(pathOf(place?.artifactLocation, run)),
    line: place?.region?.startLine ?? 0,
    class: ruleId,
    severity: SEVERITY_OF_LEVEL[levelOf(result, rule, run)],
    title: titleOf(message.split("\n", 1)[0] || ruleId),
    evidence: clip([message, place?.region?.snippet?.text].filter(Boolean).join("\n"), MAX_EVIDENCE_CHARS),
    ...(suggestion && { suggestion: clip(suggestion, MAX_EVIDENCE_CHARS) }),
  };
}
