import * as z from "zod";
import { snapshotSchema } from "./tree-facts.ts";

/** A file of the target, or one stretch of a file that is too large for a part. */
export const pieceSchema = z.object({
  path: z.string(),
  /** Which of its file's pieces it is, from 0. */
  index: z.number(),
  /** Its first and last line; null for a whole file. */
  lines: z.tuple([z.number(), z.number()]).nullable(),
  size: z.number(),
  /** A digest of its path and index, `PLACE_CHARS` long, and then one of its path and content. */
  mark: z.string(),
});
export type Piece = z.infer<typeof pieceSchema>;
export const PLACE_CHARS = 4;

/** What there is to read in the tree as it stands. */
export interface Target {
  pieces: Piece[];
  /** Files that ought to be read and that no part can hold. */
  oversized: string[];
  /** Sentences that name the files left out. */
  notes: string[];
}

/** A part that the review under way reads. */
export const partSchema = z.object({
  index: z.number(),
  files: z.array(z.string()),
  /** Those of its files of which it holds only some lines. */
  stretches: z.array(z.object({ path: z.string(), first: z.number(), last: z.number() })),
  /** Its pieces' marks when the review began, between spaces. */
  marks: z.string(),
});
export type Part = z.infer<typeof partSchema>;

/** What one reviewer has read in a series. It holds digests, and neither names nor text. */
export const readingSchema = z.object({
  reporter: z.string(),
  /** A digest of what the reviewer was asked. Under other terms the record is void. */
  terms: z.string(),
  /** Between spaces: the mark of each piece that it has read, or only the place of one that has changed since. */
  marks: z.string(),
  /** It has judged how the parts fit together, and they have not changed together since. */
  fit: z.boolean(),
  /** The tree on which it was last asked that. */
  fit_tree: z.string().nullable().default(null),
  /** The tree at its last complete review, and how many edits the series had by then. */
  on: snapshotSchema.nullable(),
  edits: z.number(),
});
export type Reading = z.infer<typeof readingSchema>;

/** Where each part begins. It is kept, so that a file that grows moves no other part's files. */
export const layoutSchema = z.object({
  size: z.number(),
  starts: z.array(pieceSchema.pick({ path: true, index: true })),
});
export type Layout = z.infer<typeof layoutSchema>;

export function isInPart(part: Pick<Part, "files" | "stretches">, { file, line }: { file: string; line: number }) {
  const stretch = part.stretches.find(({ path }) => path === file);
  return stretch ? Math.max(line, 1) >= stretch.first && line <= stretch.last : part.files.includes(file);
}

export const leftOutReasonSchema = z.enum([
  "size",
  "deleted",
  "lock",
  "generated",
  "binary",
  "protected",
  "nested",
  "link",
  "unstored",
  "scope",
]);
export type LeftOutReason = z.infer<typeof leftOutReasonSchema>;
