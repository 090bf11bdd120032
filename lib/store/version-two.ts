import type { Ledger } from "../engine/state/ledger.ts";

/** The first ledgers of version 2 held three facts only as these sentences, which must stay as they were written. */
export function withTypedFields(ledger: Ledger): Ledger {
  const { pending } = ledger.run;
  for (const task of pending) {
    if (task.problems.some((problem) => problem.startsWith("These files are new and not in `new_files`:")))
      task.asked_to_declare ??= true;
  }
  for (const { parked, history } of Object.values(ledger.findings)) {
    if (parked?.why === "The fixer says that it needs your decision.") parked.by_fixer ??= true;
    const last = history.at(-1);
    if (last?.text.startsWith("Only a test that fails without the fix and passes with it,")) last.owes_pin ??= true;
  }
  return ledger;
}
