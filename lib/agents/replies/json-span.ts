import { MAX_NESTING } from "./limits.ts";

export interface JsonSpan {
  /** Just past the closing bracket, or the end of the text if there is none. */
  end: number;
  closed: boolean;
  /** What JSON.parse would let through: it keeps the last of two equal keys and drops the first in silence. */
  repeatedKey: string | null;
  tooDeep: boolean;
}

/** Follows the bracket at `start` to its match, in one pass and without judging what lies between. */
export function jsonSpan(text: string, start: number): JsonSpan {
  const span: JsonSpan = { end: text.length, closed: false, repeatedKey: null, tooDeep: false };
  const keysByDepth: Set<string>[] = [];
  let lastString = "";
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === '"') {
      const end = endOfString(text, at);
      lastString = text.slice(at + 1, end);
      at = end;
    } else if (char === ":") {
      const keys = keysByDepth.at(-1);
      if (keys?.has(lastString)) span.repeatedKey ??= lastString;
      keys?.add(lastString);
    } else if (char === "{" || char === "[") {
      if (keysByDepth.push(new Set()) > MAX_NESTING) return { ...span, tooDeep: true };
    } else if (char === "}" || char === "]") {
      keysByDepth.pop();
      if (keysByDepth.length === 0) return { ...span, end: at + 1, closed: true };
    }
  }
  return span;
}

function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at;
}
