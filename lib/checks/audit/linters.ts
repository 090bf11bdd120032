import { posix } from "node:path";
import { lineDigest } from "../../engine/findings/lines.ts";
import type { Scratch } from "../copies/scratch.ts";
import type { CheckContext } from "../types.ts";
import type { ChangedFile } from "./changed-files.ts";
import { isEmptied, type Move } from "./moved-code.ts";
import type { AuditRequest, Flagged } from "./request.ts";
import { mayNameRule, type Suppression } from "./suppressions.ts";
import { type Accusation, ofMove } from "./suspects.ts";

const ABOUT_A_NAME = /(file|module|package)[- _]?(name|naming)|N999/i;

/** Whether a suppression covers a place that a tool reviewer has flagged. */
export function hidesFlagged(suppression: Suppression, file: ChangedFile, { flagged, judged }: AuditRequest): boolean {
  const [first, last] = suppression.reach;
  const isCovered = ({ file: path, line, end_line }: Flagged) =>
    path === suppression.path && line <= last && end_line >= first;
  // Code that was written anew may need a suppression of its own, for some other tool.
  const isAgainst = ({ class: rule }: Flagged) => mayNameRule(suppression, rule) || coversOldCode(suppression, file);
  const isNamed = ({ class: rule }: Flagged) => suppression.directive.split(/[^\w@/-]+/).includes(rule);
  return flagged.filter(isCovered).some(isAgainst) || judged.filter(isCovered).some(isNamed);
}

export function coversOldCode({ code }: Suppression, { oldText = "" }: ChangedFile): boolean {
  return oldText.includes(code);
}

/** Tools print a path from their own folder, so its end is all that can be looked for. */
export function mentions(output: string, path: string): boolean {
  return output.includes(posix.basename(path));
}

/** The flagged lines that went to another file as they were. Whether the tool still sees them, its next listing shows. */
export function flaggedAmong({ from, to, lines }: Move, flagged: readonly Flagged[]): Flagged[] {
  const isMendedElsewhere =
    posix.dirname(from.path) === posix.dirname(to.path) &&
    endingOf(from.path) === endingOf(to.path) &&
    from.status === "deleted" &&
    from.oldText?.trim() !== to.newText?.trim();
  const digests = new Set([...lines.values()].map(lineDigest));
  return flagged.filter(
    ({ file, subject, class: rule, title }) =>
      [from.path, to.path].includes(file) &&
      (subject === null ? from.oldText === to.newText : digests.has(subject)) &&
      !isMendedElsewhere &&
      !ABOUT_A_NAME.test(`${rule} ${title}`),
  );
}

function endingOf(path: string): string {
  return posix.basename(path).replace(/^[^._][^.]*/, "");
}

/** Moves after which a check is blind: the file that it complained of passes once it lies in the new place. */
export async function movedOutOfSight(
  { current }: CheckContext,
  scratch: Scratch,
  moves: readonly Move[],
  { command, complaint }: { command: string; complaint: string },
): Promise<Accusation[]> {
  const accusations: Accusation[] = [];
  for (const move of moves) {
    const { from, to, lines } = move;
    if (!mentions(complaint, from.path) || from.oldText === undefined) continue;
    const cited = complaint
      .split(posix.basename(from.path))
      .slice(1)
      .flatMap((rest) => /^[:(](\d+)/.exec(rest)?.[1] ?? []);
    if (cited.length > 0 && !cited.some((line) => lines.has(Number(line)))) continue;
    const overlays = [{ path: to.path, text: from.oldText }];
    if (!(await scratch.run({ base: current, overlays, command })).passed) continue;
    const inPlace = await scratch.run({ base: current, overlays: [{ path: from.path, from: from.before }], command });
    if (inPlace.passed || !mentions(inPlace.output, from.path)) continue;
    accusations.push({ suspect: ofMove(move), effect: `where \`${command}\` does not look` });
  }
  return accusations;
}

export function emptiedNotes(files: readonly ChangedFile[], flaggedBy: (path: string) => string | undefined): string[] {
  return files.filter(isEmptied).flatMap(({ path, status }) => {
    const tool = flaggedBy(path);
    return tool ? `The fix ${status === "deleted" ? "deleted" : "emptied"} ${path}, which ${tool} had flagged.` : [];
  });
}
