import { stripVTControlCharacters } from "node:util";
import { cleanText } from "../../text.ts";
import { snakeCase } from "./fields.ts";
import { type JsonSpan, jsonSpan } from "./json-span.ts";

export interface Bracketed extends JsonSpan {
  source: string;
}

export interface SplitOutput {
  /** What opens with a bracket at the start of a line. */
  bracketed: Bracketed[];
  /** The top-level YAML entries that have one of the wanted keys, or an anchor that those may use. */
  yaml: string;
  /** Banners, fences and prose. */
  rest: string;
}

const OPENS_JSON = /[ \t]*(?=\{\s*(?:["'}]|\w+:|$)|\[\s*[{\]])/y;
const YAML_ENTRY = /^["']?([a-z][\w -]{0,40})["']?:(?:[ \t]+(.*))?$/is;
/** Tells `findings: [` from a banner's `Findings: 3`. */
const OPENS_COLLECTION = /^(?:$|[[{&*#!~]|null\b)/;
const CONTINUES_YAML_ENTRY = /^ *(?:[\n#\]}]|-\s)/;
const FENCE = /^ *(?:```|~~~)/;

/** What a person would see in a terminal, without colours. */
export function plainText(output: string): string {
  return cleanText(stripVTControlCharacters(output)).replace(/\r\uFEFF?|\n\uFEFF/g, "\n");
}

export function splitOutput(output: string, keys: readonly string[]): SplitOutput {
  const text = dedent(plainText(output));
  const split: SplitOutput = { bracketed: [], yaml: "", rest: "" };
  // That of the fence we are in, which is not zero inside a Markdown list.
  let margin = 0;
  for (let at = 0, end = 0; at < text.length; at = end) {
    OPENS_JSON.lastIndex = at;
    if (OPENS_JSON.test(text)) {
      const span = jsonSpan(text, at);
      end = span.end;
      split.bracketed.push({ ...span, source: text.slice(at, end) });
      continue;
    }
    end = endOfLine(text, at);
    const line = text.slice(at, end);
    if (FENCE.test(line)) margin = margin === 0 ? indentOf(line) : 0;
    const key = indentOf(line) === margin ? wantedYamlKey(line.trim(), keys) : null;
    if (key) end = endOfYamlEntry(text, end, margin);
    const piece = text.slice(at, end);
    const isHelpText = key === "usage" && !/tokens|cost/i.test(piece);
    if (key && !isHelpText) split.yaml += piece;
    else split.rest += piece;
  }
  return split;
}

function wantedYamlKey(line: string, keys: readonly string[]): string | null {
  const [, spelling, value = ""] = YAML_ENTRY.exec(line) ?? [];
  if (!spelling) return null;
  const key = snakeCase(spelling);
  if (!keys.includes(key)) return /^&\w/.test(value) ? key : null;
  return key === "unable" || spelling === "new_files" || OPENS_COLLECTION.test(value) ? key : null;
}

function endOfYamlEntry(text: string, secondLine: number, margin: number): number {
  let at = secondLine;
  while (at < text.length) {
    const end = endOfLine(text, at);
    const line = text.slice(at, end);
    if (indentOf(line) <= margin && !CONTINUES_YAML_ENTRY.test(line)) break;
    at = end;
  }
  return at;
}

function endOfLine(text: string, at: number): number {
  return text.indexOf("\n", at) + 1 || text.length;
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** As an indented here-document leaves it. */
function dedent(text: string): string {
  let indent = text.length;
  for (const [start] of text.matchAll(/^ *(?=\S)/gm)) {
    indent = Math.min(indent, start.length);
    if (indent === 0) return text;
  }
  return text.replace(/^ +/gm, (spaces) => spaces.slice(indent));
}
