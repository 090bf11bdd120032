import type { Ledger } from "../engine/state/ledger.ts";
import { digest } from "./ledger-address.ts";

/** What the private store holds for a ledger. */
export interface Envelope {
  ledger: Ledger;
  /** Digests of the export as we wrote it, and of the one before, which a crash may have left in its place. */
  exports: (string | null)[];
}

/** A digest of the ledger's schema, which a test keeps current. A ledger saved under another is validated, and so migrated. */
export const LEDGER_SHAPE = "30c49649e43c";

const HEAD = /^\{"revision":\d+,"shape":"([^"]*)","exports":\["(\w+)",(?:null|"\w+")\],"ledger":/;

/** `text` is the ledger's export. The revision comes first, so that it can be polled without reading the rest. */
export function envelopeText(revision: number, text: string, earlierExport: string | null): string {
  const exports = JSON.stringify([digest(text), earlierExport]);
  return `{"revision":${revision},"shape":"${LEDGER_SHAPE}","exports":${exports},"ledger":${text}}`;
}

/** An envelope whose digest shows it to be as it was saved under today's schema. Null for any other, which needs validating. */
export function asSaved(text: string): Envelope | null {
  const [head = "", shape, saved] = HEAD.exec(text) ?? [];
  return shape === LEDGER_SHAPE && saved === digest(text.slice(head.length, -1)) ? JSON.parse(text) : null;
}
