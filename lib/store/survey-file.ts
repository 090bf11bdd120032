import { join } from "node:path";
import * as z from "zod";
import { leftOutReasonSchema, pieceSchema } from "../engine/state/reading.ts";
import { readIfPresent, writeAtomic } from "../system/files.ts";
import { tryJson } from "../text.ts";
import { type LedgerAddress, privateFolder } from "./ledger-address.ts";

// What a run has to read grows with the target, and a change is source text, so both are kept beside the ledger.

const surveySchema = z.object({
  /** The commit whose attributes say which files are generated. */
  base: z.string().nullable(),
  /** Where the target is a change: its files. */
  changed: z.array(z.string()).nullable(),
  /** The tree that `files` describes. */
  tree: z.string(),
  files: z.array(
    z.object({
      path: z.string(),
      /** Names its content in the snapshot store. */
      object: z.string().nullable(),
      why: leftOutReasonSchema.nullable(),
      pieces: z.array(pieceSchema),
    }),
  ),
});
export type Survey = z.infer<typeof surveySchema>;

const diffsSchema = z.record(z.string(), z.string());

export function saveSurvey(address: LedgerAddress, survey: Survey): void {
  writeAtomic(join(privateFolder(address), "survey.json"), JSON.stringify(survey));
}

export function readSurvey(address: LedgerAddress): Survey {
  return readBeside(address, "survey.json", surveySchema);
}

/** The text of a review's change, by the mark of each piece. */
export function saveDiffs(address: LedgerAddress, diffs: Record<string, string>): void {
  writeAtomic(join(privateFolder(address), "diffs.json"), JSON.stringify(diffs));
}

export function readDiffs(address: LedgerAddress): Record<string, string> {
  return readBeside(address, "diffs.json", diffsSchema);
}

function readBeside<Value>(address: LedgerAddress, name: string, schema: z.ZodType<Value>): Value {
  const file = join(privateFolder(address), name);
  const parsed = schema.safeParse(tryJson(readIfPresent(file) ?? ""));
  if (!parsed.success) throw new Error(`${file} is missing or damaged. The next run writes it anew.`);
  return parsed.data;
}
