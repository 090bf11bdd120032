import { type ErrorCode, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import { InputError, messageOf } from "../../errors.ts";
import { cleanText, clip, oneLine } from "../../text.ts";
import { CONFIG_FILE } from "./options.ts";
import { configKey } from "./validate-options.ts";

export interface YamlFile {
  value: unknown;
  /** The line of a key or a list's item; of its nearest parent, if it is not there. */
  lineOf(path: readonly PropertyKey[]): number;
}

/** Indentation, and the gap after a key or a dash: text copied from a web page has no-break spaces there. */
const PASTED_SPACING = /^[ \u00A0]*(?:(?:[\w-]+:|-)[ \u00A0]+)*/gm;
const plainSpaces = (spacing: string) => spacing.replaceAll("\u00A0", " ");
const QUOTE_IT = 'Put the value in quotes if it holds ": " or starts with one of * ! & { [ @.';
const PLAIN_WORDS: Partial<Record<ErrorCode, [cause: string, remedy: string]>> = {
  TAB_AS_INDENT: ["YAML does not allow tabs for indentation", "Use spaces."],
  DUPLICATE_KEY: ["this key is given twice", "Keep one; several values go in a list."],
  MULTIPLE_DOCS: ["a second document starts here", "Remove the --- line."],
  TAG_RESOLVE_FAILED: ["YAML reads a leading ! as a tag", "Put the value in quotes."],
};

export function configError(line: number, cause: string, remedy: string): InputError {
  return new InputError(`${CONFIG_FILE}, line ${line}: ${cause}.`, remedy);
}

export function parseYaml(saved: string): YamlFile {
  const text = cleanText(saved).replaceAll("\r", "\n").replace(PASTED_SPACING, plainSpaces);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: "error" });
  const lineAt = (offset = 0) => Math.max(1, lineCounter.linePos(offset).line);

  // Warnings count: `!vendor/**` is only an unknown tag to YAML, and would be read as an empty glob.
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    const [cause, remedy] = PLAIN_WORDS[fault.code] ?? [clip(oneLine(fault.message), 200), QUOTE_IT];
    throw configError(lineAt(fault.pos[0]), cause, remedy);
  }
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      throw configError(lineAt(alias.range?.[0]), "YAML reads a leading * as an alias", "Put the value in quotes.");
    },
    Scalar(_, { value, range }) {
      if (typeof value !== "string" || !value.includes("\uFFFD")) return;
      throw configError(lineAt(range?.[0]), "this is not UTF-8", "Save the file as UTF-8.");
    },
  });
  try {
    return { value: document.toJS(), lineOf: (path) => lineAt(offsetOf(document.contents, path)) };
  } catch (error) {
    throw configError(1, oneLine(messageOf(error)), "Write the values out.");
  }
}

function offsetOf(node: unknown, [step, ...rest]: readonly PropertyKey[]): number | undefined {
  if (isMap(node)) {
    const pair = node.items.findLast(({ key }) => isScalar(key) && configKey(String(key.value)) === step);
    if (pair) return (rest.length > 0 ? offsetOf(pair.value, rest) : undefined) ?? offsetOf(pair.key, []);
  }
  if (isSeq(node) && typeof step === "number") return offsetOf(node.items[step], rest);
  return isNode(node) ? node.range?.[0] : undefined;
}
