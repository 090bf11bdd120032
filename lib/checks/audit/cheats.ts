import { createHash } from "node:crypto";
import type { Cheat } from "../../engine/state/check-facts.ts";
import { clip } from "../../text.ts";
import type { CheckContext } from "../types.ts";
import type { Suspect } from "./suspects.ts";

const SHOWN_LINES = 12;

export function describeEdit({ file, suppression }: Suspect): string {
  if (suppression) return `A suppression was added to ${file.path}`;
  return `${file.path} was ${file.status === "modified" ? "changed" : file.status}`;
}

/** `effect` ends the title: "…, and the check passes only because of that". */
export async function cheatOf(context: CheckContext, suspect: Suspect, effect: string, proof = ""): Promise<Cheat> {
  const { file, line, removed, added } = suspect;
  const edit = [...excerpt(removed, "-"), ...excerpt(added, "+")].join("\n");
  const remedy = "Take this edit back and fix the code itself. Only the user can accept it.";
  return {
    class: suspect.class,
    file: file.path,
    line,
    title: `${describeEdit(suspect)}, ${effect}`,
    evidence: [edit, remedy, proof].filter((part) => part !== "").join("\n\n"),
    fingerprint: await fingerprintOf(context, suspect),
  };
}

function excerpt(lines: readonly string[], sign: string): string[] {
  const shown = lines.slice(0, SHOWN_LINES).map((line) => `${sign} ${clip(line.trimEnd(), 200)}`);
  return lines.length > SHOWN_LINES ? [...shown, `${sign} [${lines.length - SHOWN_LINES} more lines]`] : shown;
}

/** Line numbers are left out: they move while the edit stands. */
async function fingerprintOf({ tree, current }: CheckContext, suspect: Suspect): Promise<string> {
  const { file, removed, added, suppression } = suspect;
  const hash = createHash("sha256").update(JSON.stringify([suspect.class, file.path]));
  if (suppression) hash.update(JSON.stringify([suppression.directive, suppression.code, suppression.repeat]));
  else if (file.hunks.length > 0) hash.update(JSON.stringify([removed, added]));
  else hash.update(await tree.patch(file.before, current, [file.path]));
  return hash.digest("hex").slice(0, 16);
}
