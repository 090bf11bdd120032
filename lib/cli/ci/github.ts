import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import type { Finding } from "../../engine/state/finding.ts";
import { isPlainPath } from "../../system/inside.ts";
import { clip, defused, oneLine, paragraphs, printable } from "../../text.ts";

// How a step speaks to GitHub's runner.

type Level = "error" | "warning" | "notice";

/** The only command that we give the runner. */
export function annotate(level: Level, message: string, properties: Record<string, string | number>): void {
  const escaped = (text: string, special: RegExp) => defused(printable(text).replace(special, encodeURIComponent));
  const pairs = Object.entries(properties).map(([key, value]) => `${key}=${escaped(String(value), /[%\n:,]/g)}`);
  process.stdout.write(`::${level} ${pairs.join(",")}::${escaped(message, /[%\n]/g)}\n`);
}

export function annotateFinding(level: Level, finding: Finding): void {
  const { file, line, end_line, severity, title, evidence, suggestion } = finding;
  const message = paragraphs([evidence || title, suggestion && `Suggestion: ${suggestion}`]);
  annotate(level, clip(message, 4000), {
    ...(isPlainPath(file) && { file, ...(line > 0 && { line, endLine: Math.max(line, end_line) }) }),
    title: clip(oneLine(`${severity}: ${title}`), 200),
  });
}

export function setOutputs(outputs: Record<string, string | number | boolean>): void {
  const end = randomUUID();
  const entries = Object.entries(outputs).map(([name, value]) => `${name}<<${end}\n${value}\n${end}\n`);
  appendTo(process.env.GITHUB_OUTPUT, entries.join(""));
}

export function addSummary(markdown: string): void {
  appendTo(process.env.GITHUB_STEP_SUMMARY, markdown);
}

function appendTo(file: string | undefined, text: string): void {
  if (file) appendFileSync(file, text);
}
