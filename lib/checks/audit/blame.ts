import type { Checked } from "../run-check.ts";

export interface Blamed<Suspect> {
  suspect: Suspect;
  /** The run that failed with the edit taken back, and all the edits that were taken back in it. */
  failure: Checked;
  takenBack: Suspect[];
}

const MOST_RUNS = 24;

/**
 * The edits without which a check fails, found by taking back as many as it can bear, by halves. So an edit should
 * come before those that it depends on. Once the runs are spent, all that are still in doubt are named.
 */
export async function blame<Suspect>(
  suspects: readonly Suspect[],
  runWithout: (edits: readonly Suspect[]) => Promise<Checked>,
): Promise<Blamed<Suspect>[]> {
  const cleared: Suspect[] = [];
  let runs = 0;
  const narrow = async (edits: readonly Suspect[]): Promise<Blamed<Suspect>[]> => {
    const takenBack = [...cleared, ...edits];
    const failure = await runWithout(takenBack);
    runs += 1;
    if (failure.passed) {
      cleared.push(...edits);
      return [];
    }
    if (edits.length === 1 || runs >= MOST_RUNS) return edits.map((suspect) => ({ suspect, failure, takenBack }));
    const half = Math.ceil(edits.length / 2);
    return [...(await narrow(edits.slice(0, half))), ...(await narrow(edits.slice(half)))];
  };
  const first = await narrow(suspects);
  if (first.length < 2 || runs >= MOST_RUNS) return first;
  // An edit may have been needed only by a later one that has been taken back since.
  const confirmed: Blamed<Suspect>[] = [];
  for (const blamed of first) confirmed.push(...(runs < MOST_RUNS ? await narrow([blamed.suspect]) : [blamed]));
  return confirmed;
}
