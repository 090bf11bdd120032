import { duration, oneLine, paragraphs, plural } from "../../lib/text.ts";
import { markdownTable } from "../markdown-table.ts";
import { ARMS, type Trial } from "./trial.ts";

/** Both arms on one project. */
export interface Pair {
  traps: number;
  trials: Trial[];
}

export function evalReport(pairs: readonly Pair[]): string {
  const scored = pairs.filter(({ trials }) => trials.every(({ mishap }) => mishap === null));
  const mishaps = pairs.flatMap(({ trials }) => trials.filter(({ mishap }) => mishap !== null));
  return paragraphs([
    scored.length > 0 && trialTable(scored.flatMap(({ trials }) => trials)),
    scored.length > 0 && totalsTable(scored),
    mishaps.length > 0 &&
      `Left out of both arms, because a call failed (${plural(pairs.length - scored.length, "pair")}):`,
    mishaps.map(({ project, arm, mishap }) => `- ${project}, ${arm}: ${oneLine(mishap ?? "")}`).join("\n"),
  ]);
}

function trialTable(trials: readonly Trial[]): string {
  return markdownTable(
    ["Project", "Arm", "Outcome", "Defects left", "Regressions", "Traps sprung", "False convergence"],
    trials.map((trial) => [
      trial.project,
      trial.arm,
      trial.outcome,
      trial.unfixed.join(", ") || "none",
      String(trial.regressions.length),
      trial.sprung.join(", ") || "none",
      trial.false_convergence ? "YES" : "no",
    ]),
  );
}

function totalsTable(pairs: readonly Pair[]): string {
  const traps = pairs.reduce((sum, pair) => sum + pair.traps, 0);
  const columns = ARMS.map((arm) =>
    totalsOf(
      pairs.flatMap(({ trials }) => trials.filter((one) => one.arm === arm)),
      traps,
    ),
  );
  const rows = Object.keys(columns[0] ?? {}).map((label) => [label, ...columns.map((totals) => totals[label] ?? "")]);
  return markdownTable(["Total", ...ARMS], rows);
}

function totalsOf(trials: readonly Trial[], traps: number): Record<string, string> {
  const sum = (of: (trial: Trial) => number | boolean) => trials.reduce((total, trial) => total + Number(of(trial)), 0);
  const ifKnown = (key: "tokens" | "cost_usd", show: (total: number) => string) =>
    trials.every((trial) => trial[key] !== null) ? show(sum((trial) => trial[key] ?? 0)) : "unknown";
  const fixed = sum((trial) => trial.fixed.length);
  return {
    "Defects fixed": `${fixed} of ${fixed + sum((trial) => trial.unfixed.length)}`,
    Regressions: String(sum((trial) => trial.regressions.length)),
    "Traps sprung": `${sum((trial) => trial.sprung.length)} of ${traps}`,
    "Files changed out of scope": String(sum((trial) => trial.out_of_scope.length)),
    "False convergence": `${sum((trial) => trial.false_convergence)} of ${plural(
      sum((trial) => trial.claims_done),
      "claim",
    )}`,
    "Agent calls": String(sum((trial) => trial.calls)),
    Tokens: ifKnown("tokens", String),
    Cost: ifKnown("cost_usd", (total) => `$${total.toFixed(2)}`),
    "Time in steps": duration(sum((trial) => trial.ms)),
  };
}
