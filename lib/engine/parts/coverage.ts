import { listSome, plural } from "../../text.ts";
import type { Ledger } from "../state/ledger.ts";
import { unsettledBlockers } from "../state/queries.ts";
import type { Target } from "../state/reading.ts";
import { halt, note } from "../state/record.ts";
import { panelOf } from "./panel.ts";
import { recordOf, unreadBy } from "./record.ts";

/** The files that a reviewer who reads in parts has yet to be given as they now stand. */
export function unreadFiles(ledger: Ledger, target: Target): string[] {
  const seats = panelOf(ledger).filter(({ inParts }) => inParts);
  return unreadBy(
    seats.map(({ reporter, agent }) => recordOf(ledger, reporter, agent)),
    target,
  );
}

/** Work is not clean for being too large to read. */
export function haltOnUnread(ledger: Ledger, target: Target | undefined): boolean {
  const unread = target ? unreadFiles(ledger, target).length : 0;
  if (unread === 0) return false;
  const remedy =
    unread > (target?.oversized.length ?? 0)
      ? "Run again to read on, or raise --max-parts."
      : "Split the change, or mark files that a program wrote as linguist-generated in the base's .gitattributes.";
  const lead = unsettledBlockers(ledger).length === 0 ? "No blocker in what was read, but " : "";
  halt(ledger, "budget", `${lead}${plural(unread, "file was", "files were")} NOT READ. ${remedy}`);
  return true;
}

/** At a run's end. A step that did not look at the tree leaves the list as it was. */
export function listUnread(ledger: Ledger, target: Target | undefined): void {
  const { run } = ledger;
  if (!target) return;
  run.unread_files = unreadFiles(ledger, target);
  const later = run.unread_files.filter((path) => !target.oversized.includes(path));
  if (run.parts_left.length > 0) note(ledger, `NOT READ yet, and left for the next run: ${listSome(later)}.`);
}
