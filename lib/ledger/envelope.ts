import manifest from "../../package.json" with { type: "json" };
import type { Ledger } from "../engine/ledger.ts";
import { digest } from "./place.ts";

/** What the private store holds for a ledger. */
export interface Envelope {
  ledger: Ledger;
  /** Digests of the export as we wrote it, and of the one before, which a crash may have left in its place. */
  exports: (string | null)[];
}

const HEAD = /^\{"revision":\d+,"saved_by":"([^"]*)","exports":\["(\w+)",(?:null|"\w+")\],"ledger":/;

/** `text` is the ledger's export. The revision comes first, so that it can be polled without reading the rest. */
export function envelopeText(revision: number, text: string, earlierExport: string | null): string {
  const exports = JSON.stringify([digest(text), earlierExport]);
  return `{"revision":${revision},"saved_by":"${manifest.version}","exports":${exports},"ledger":${text}}`;
}

/** An envelope whose digest shows it to be as this very version saved it. Null for any other, which needs validating. */
export function asSaved(text: string): Envelope | null {
  const [head = "", version, saved] = HEAD.exec(text) ?? [];
  return version === manifest.version && saved === digest(text.slice(head.length, -1)) ? JSON.parse(text) : null;
}
