import { MAX_NESTING } from "../limits.ts";
import { percentDecode } from "../paths.ts";
import { quote, Refusal } from "../refusal.ts";
import type { ArtifactLocation, Run } from "./schema.ts";

const ABSOLUTE = /^([\\/]|[a-z][a-z\d+.-]*:[\\/])/i;

/** A path or a file: URI. A base that the log does not define is taken for the repository's root. */
export function pathOf(location: ArtifactLocation | null | undefined, run: Run): string {
  const index = location?.uri ? -1 : (location?.index ?? -1);
  if (index >= run.artifacts.length) throw new Refusal(`a result is in artifact ${index}, which the log does not list`);
  const named = index < 0 ? location : run.artifacts[index]?.location;
  let uri = named?.uri ?? "";
  let baseId = named?.uriBaseId;
  for (let steps = 0; baseId && !ABSOLUTE.test(uri); steps++) {
    if (steps > MAX_NESTING) throw new Refusal(`the uriBaseId ${quote(baseId)} is defined by itself`);
    const base = run.originalUriBaseIds?.[baseId];
    if (base?.uri) uri = `${base.uri.replace(/\/$/, "")}/${uri}`;
    baseId = base?.uriBaseId;
  }
  // Biome writes plain paths where the standard wants URIs, so its `%20` is part of a name.
  return /^file:/i.test(uri) || run.tool.driver.name === "Biome" ? uri : percentDecode(uri);
}
