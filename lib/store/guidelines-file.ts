import { join } from "node:path";
import * as z from "zod";
import { readIfPresent, writeAtomic } from "../system/files.ts";
import { type LedgerAddress, privateFolder } from "./ledger-address.ts";

const guidelineSchema = z.object({
  path: z.string(),
  /** The file that holds its text, which is another if `path` is a link. */
  source: z.string(),
  text: z.string(),
  /** When the run began, the tree under work had something else there. */
  differs: z.boolean(),
});
/** A REVIEW.md, AGENTS.md or CLAUDE.md as it is trusted. */
export type Guideline = z.infer<typeof guidelineSchema>;

export function saveGuidelines(address: LedgerAddress, guidelines: readonly Guideline[]): void {
  writeAtomic(fileOf(address), JSON.stringify(guidelines));
}

/** A run that an earlier version began has none. */
export function readGuidelines(address: LedgerAddress): Guideline[] {
  return z.array(guidelineSchema).parse(JSON.parse(readIfPresent(fileOf(address)) ?? "[]"));
}

function fileOf(address: LedgerAddress): string {
  return join(privateFolder(address), "guidelines.json");
}
