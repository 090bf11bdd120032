import { CST, isScalar, Lexer, parseDocument, visit } from "yaml";
import { messageOf } from "../../errors.ts";
import { clip, oneLine } from "../../text.ts";
import { MAX_NESTING, MAX_YAML_ALIASES, MAX_YAML_BYTES } from "./limits.ts";
import { Refusal, repeatedKey, tooDeep, tooLarge } from "./refusal.ts";

export function parseYaml(source: string): unknown {
  if (Buffer.byteLength(source) > MAX_YAML_BYTES) throw tooLarge(MAX_YAML_BYTES, "its YAML");
  refuseCostly(source);
  try {
    // The library's own check for repeated keys takes quadratic time.
    const document = parseDocument(source, { merge: true, uniqueKeys: false, logLevel: "error" });
    if (document.errors[0]) throw document.errors[0];
    visit(document, { Map: (_, map) => refuseRepeats(map.items.map(({ key }) => (isScalar(key) ? key.value : key))) });
    return document.toJS({ maxAliasCount: MAX_YAML_ALIASES + 1 });
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(`its YAML is invalid (${clip(oneLine(messageOf(error)), 300)})`);
  }
}

function refuseCostly(source: string): void {
  let brackets = 0;
  let indicatorsInLine = 0;
  let aliases = 0;
  for (const token of new Lexer().lex(source)) {
    const type = CST.tokenType(token);
    if (type === "flow-seq-start" || type === "flow-map-start") brackets++;
    else if (type === "flow-seq-end" || type === "flow-map-end") brackets--;
    else if (type === "seq-item-ind" || type === "explicit-key-ind") indicatorsInLine++;
    else if (type === "newline") indicatorsInLine = 0;
    else if (type === "alias") aliases++;
    if (brackets + indicatorsInLine > MAX_NESTING) throw tooDeep();
    if (aliases > MAX_YAML_ALIASES) throw new Refusal(`its YAML is over the limit of ${MAX_YAML_ALIASES} aliases`);
  }
}

function refuseRepeats(keys: unknown[]): void {
  const seen = new Set<unknown>();
  for (const key of keys) {
    if (seen.has(key)) throw repeatedKey(key);
    seen.add(key);
  }
}
