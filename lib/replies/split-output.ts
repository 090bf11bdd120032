import { stripVTControlCharacters } from "node:util";
import { cleanText } from "../text.ts";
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
const ENDS_YAML_ENTRY = /\n(?![\s#\]}]|-\s)/g;

/** What a person would see in a terminal, without colours. */
export function plainText(output: string): string {
  return cleanText(stripVTControlCharacters(output)).replace(/\r\uFEFF?|\n\uFEFF/g, "\n");
}

export function splitOutput(output: string, keys: readonly string[]): SplitOutput {
  const text = dedent(plainText(output));
  const split: SplitOutput = { bracketed: [], yaml: "", rest: "" };
  for (let at = 0, end = 0; at < text.length; at = end) {
    OPENS_JSON.lastIndex = at;
    if (OPENS_JSON.test(text)) {
      const span = jsonSpan(text, at);
      end = span.end;
      split.bracketed.push({ ...span, source: text.slice(at, end) });
      continue;
    }
    end = text.indexOf("\n", at) + 1 || text.length;
    if (opensYamlEntry(text.slice(at, end).trimEnd(), keys)) {
      ENDS_YAML_ENTRY.lastIndex = at;
      end = ENDS_YAML_ENTRY.test(text) ? ENDS_YAML_ENTRY.lastIndex : text.length;
      split.yaml += text.slice(at, end);
    } else {
      split.rest += text.slice(at, end);
    }
  }
  return split;
}

function opensYamlEntry(line: string, keys: readonly string[]): boolean {
  const [, spelling, value = ""] = YAML_ENTRY.exec(line) ?? [];
  if (!spelling) return false;
  const key = snakeCase(spelling);
  if (!keys.includes(key)) return /^&\w/.test(value);
  return key === "unable" || key === "new_files" || OPENS_COLLECTION.test(value);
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
