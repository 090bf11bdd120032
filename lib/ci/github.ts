import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import type { Finding } from "../engine/finding.ts";
import { clip, oneLine, paragraphs, printable } from "../text.ts";
import { isPlainPath } from "../tree/write-files.ts";

// How a step speaks to GitHub's runner.

/** Text that the runner will only print. It obeys a line that starts with `::`, and `##[` anywhere in one. */
export function defused(text: string): string {
  return printable(text)
    .replaceAll("##[", "## [")
    .replace(/^([^\S\n]*)::/gm, "$1: :");
}

export function log(text: string): void {
  process.stdout.write(`${defused(text)}\n`);
}

type Level = "error" | "warning" | "notice";

export function annotation(level: Level, message: string, properties: Record<string, string | number>): string {
  const escaped = (text: string, special: RegExp) =>
    printable(text).replaceAll("##[", "## [").replace(special, encodeURIComponent);
  const pairs = Object.entries(properties).map(([key, value]) => `${key}=${escaped(String(value), /[%\n:,]/g)}`);
  return `::${level} ${pairs.join(",")}::${escaped(message, /[%\n]/g)}\n`;
}

export function findingAnnotation(level: Level, finding: Finding): string {
  const { file, line, end_line, severity, title, evidence, suggestion } = finding;
  const message = paragraphs([evidence || title, suggestion && `Suggestion: ${suggestion}`]);
  return annotation(level, clip(message, 4000), {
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
