import * as z from "zod";
import type { Report } from "../../engine/state/replies.ts";
import { clip, oneLine } from "../../text.ts";
import { line, pathText, prose, record, reject, severity, text } from "./fields.ts";
import { MAX_CLASS_CHARS, MAX_TITLE_CHARS } from "./limits.ts";
import type { ToRepositoryPath } from "./paths.ts";

export type Author = "model" | "command";

const writtenFinding = record({
  file: pathText.optional(),
  path: pathText.optional(),
  line: line.optional(),
  class: text.optional(),
  severity,
  title: prose.optional(),
  description: prose.optional(),
  message: prose.optional(),
  evidence: prose.optional(),
  id: text.optional(),
  suggestion: prose.optional(),
  new_evidence: prose.optional(),
  caused_by_last_change: z.union([z.boolean(), z.stringbool()]).optional(),
});

export function findingSchema(author: Author, toPath: ToRepositoryPath) {
  return writtenFinding.transform((found, context): Report => {
    const [headline, ...details] = [found.title, found.description, found.message].filter(Boolean);
    if (!headline) return reject(context, "is missing", "title");
    if (found.file && found.path && toPath(found.file) !== toPath(found.path)) {
      return reject(context, "gives one place as file and another as path");
    }
    const place = placeOf(found.file || found.path || "", found.line);
    const { id, suggestion, new_evidence, caused_by_last_change } = found;
    return {
      file: toPath(place.file),
      line: place.line,
      class: classOf(found.class ?? "", author),
      severity: found.severity,
      title: titleOf(headline),
      evidence: found.evidence || details[0] || (headline.length > MAX_TITLE_CHARS ? headline : ""),
      ...(id && { id }),
      ...(suggestion && { suggestion }),
      ...(new_evidence && { new_evidence }),
      ...(caused_by_last_change && { caused_by_last_change }),
    };
  });
}

export function titleOf(headline: string): string {
  return clip(oneLine(headline), MAX_TITLE_CHARS);
}

/** A model rewords a class from one review to the next. A tool's rule id is stable, and people search for it. */
export function classOf(written: string, author: Author): string {
  const name = author === "model" ? (written.toLowerCase().match(/[\p{L}\p{M}\p{N}@/]+/gu) ?? []).join("-") : written;
  return clip(oneLine(name), MAX_CLASS_CHARS) || "general";
}

/** Takes the line out of `src/a.js:12`, unless another line was given. */
function placeOf(file: string, given = 0): { file: string; line: number } {
  const suffix = /:(\d{1,9})(?:[:-]\d{1,9})?$/.exec(file);
  if (!suffix || (given !== 0 && given !== Number(suffix[1]))) return { file, line: given };
  return { file: file.slice(0, suffix.index), line: Number(suffix[1]) };
}
