import { TICKET_KEY } from "../../lib/claude-code/workflow/protocol.ts";

/** The keys under which a reply says which task, request or finding it answers. */
const HANDLES = [TICKET_KEY, "checksum", "kind", "id"];

/**
 * Counts the bytes of a reply's values that the model did not choose. Those that are neither a handle nor one of the
 * user's arguments can only have come from the loop's books.
 */
export function copiedBytes(reply: unknown, own: unknown, args: unknown): { handles: number; books: number } {
  const textsOf = (value: unknown) => new Set(leavesOf(value).map(([, text]) => text));
  const [chosen, given] = [textsOf(own), textsOf(args)];
  const bytes = { handles: 0, books: 0 };
  for (const [key, text] of leavesOf(reply)) {
    if (!chosen.has(text))
      bytes[HANDLES.includes(key) || given.has(text) ? "handles" : "books"] += Buffer.byteLength(text);
  }
  return bytes;
}

function leavesOf(value: unknown, key = ""): [key: string, text: string][] {
  if (typeof value !== "object" || value === null) return [[key, String(value)]];
  return Object.entries(value).flatMap(([name, item]) => leavesOf(item, name));
}
