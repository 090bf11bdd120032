import type { Cause } from "../../engine/state/finding.ts";
import type { Ledger } from "../../engine/state/ledger.ts";
import { findingsByIds } from "../../engine/state/queries.ts";
import { clip, paragraphs } from "../../text.ts";
import { changeSection, listed } from "./common.ts";

const FIXES_SHOWN = 25;

export const TRACE_RULE =
  'If that change caused a defect that you report, wherever it shows, set "caused_by_last_change" on the finding. Leave it out for a defect that was there before.';

/** One earlier change of the loop's, and the findings that it caused. */
export interface Damage {
  cause: Cause;
  ids: string[];
  patch: string;
}

const RULE = `## What an earlier fix broke
The findings with "caused_by" were not there before this loop's own fixes. Deal with them first. If you can keep the earlier fix and mend what it broke, do so.
If both cannot hold, or you are unsure which behaviour is wanted, taking that fix back and asking is a good answer: restore the old code by editing it, remove only the tests that came with that fix, and give the new finding the verdict "needs-decision", with the ids of the earlier findings in "took_back". That is not held against you.`;

export function damageSection(ledger: Ledger, damage: readonly Damage[]): string | null {
  if (damage.length === 0) return null;
  return paragraphs([
    RULE,
    ...damage.flatMap(({ cause, ids, patch }) => {
      const fixes = findingsByIds(ledger, cause.fixes.slice(0, FIXES_SHOWN)).map(({ id, title, history }) => ({
        id,
        title,
        fix: clip(history.findLast(({ event }) => event === "fixed")?.text ?? "", 300),
      }));
      return [
        listed(`The change of round ${cause.round}: what it caused, and what it was for`, [
          { caused: ids.slice(0, FIXES_SHOWN) },
          ...fixes,
        ]),
        changeSection("That change", patch),
      ];
    }),
  ]);
}
