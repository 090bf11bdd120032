import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import type { Ledger } from "../../engine/state/ledger.ts";
import { addressOfTicket, type LedgerAddress, STATE_FOLDER } from "../../store/ledger-address.ts";
import { readStored } from "../../store/read.ts";
import { readUntracked } from "../../store/tracked.ts";
import { findRepository } from "../../system/git/repository.ts";
import { removeInside, writeInside } from "../../system/inside.ts";
import { isSandboxed } from "../../system/sandbox.ts";
import { tryJson } from "../../text.ts";

const MARKERS_FOLDER = `${STATE_FOLDER}/.conversations`;

/** It names a file, so it must be a plain word. */
export const sessionSchema = z.string().regex(/^[\w-]{1,128}$/);

/** What hooks/stop.sh looks for. Anyone can write it, so only the ledger says whose run it is. */
const markerSchema = z.object({
  run: z.string(),
  /** The ledger's revision when the turn was last continued, and how often it has been at that one. */
  revision: z.number(),
  continuations: z.number(),
  summary_asked: z.boolean(),
  /** The shell is sandboxed, so the Stop hook starts the reviewers. */
  sandboxed: z.boolean().default(false),
});
export type Marker = z.infer<typeof markerSchema>;

export interface Conversation {
  address: LedgerAddress;
  ledger: Ledger;
}

export function newMarker({ run }: Ledger): Marker {
  return { run: run.id, revision: 0, continuations: 0, summary_asked: false, sandboxed: isSandboxed() };
}

export function readMarker(root: string, session: string): Marker | null {
  return markerSchema.safeParse(tryJson(readUntracked(root, join(root, MARKERS_FOLDER, session)) ?? "")).data ?? null;
}

export function writeMarker(root: string, session: string, marker: Marker): void {
  writeInside(root, join(root, MARKERS_FOLDER, session), `${JSON.stringify(marker)}\n`);
}

export function removeMarker(root: string, session: string): void {
  removeInside(root, join(MARKERS_FOLDER, session));
}

/** The folders at and above this one that hold our state, nearest first: the conversation may be in a submodule. */
export function rootsAbove(folder: string): string[] {
  const here = resolve(folder);
  const above = dirname(here) === here ? [] : rootsAbove(dirname(here));
  return existsSync(join(here, STATE_FOLDER)) ? [here, ...above] : above;
}

/** The run of that id, if a conversation drives it and it is still its ledger's latest. */
export async function conversationIn(root: string, runId: string): Promise<Conversation | null> {
  const repository = await findRepository(root);
  const address = repository && addressOfTicket(repository, runId);
  const ledger = address && readStored(address)?.ledger;
  return address && ledger?.run.id === runId && ledger.run.driver === "conversation" ? { address, ledger } : null;
}
