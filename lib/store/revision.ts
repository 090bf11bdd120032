import { closeSync, openSync, readSync } from "node:fs";
import { codeOf } from "../errors.ts";
import { type LedgerAddress, privateLedgerFile } from "./ledger-address.ts";

/** The stored ledger's revision, from its first bytes: cheap enough to poll. Null if there is no ledger. */
export function storedRevision(address: LedgerAddress): number | null {
  const head = Buffer.alloc(40);
  try {
    const file = openSync(privateLedgerFile(address), "r");
    readSync(file, head);
    closeSync(file);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return null;
    throw error;
  }
  return Number(/"revision":\s*(\d+)/.exec(head.toString())?.[1] ?? 0);
}
