import type { Round } from "../../engine/state/ledger.ts";
import { SEVERITIES } from "../../engine/state/severity.ts";
import { roundName, severityCounts } from "../../engine/wording.ts";
import { plural } from "../../text.ts";
import { diffView, parseDiff, tally } from "./diff.ts";
import { html, type Markup } from "./markup.ts";

export type RoundWithDiff = Round & { diff: string | null };

/** Names the run too where a series has several, since each counts its rounds from 1. */
export type RunLabel = (runId: string) => string | null;

const totalOf = ({ open }: Round) => SEVERITIES.reduce((sum, severity) => sum + open[severity], 0);
const titleOf = (round: Round, runLabel: RunLabel) => [runLabel(round.run) ?? [], roundName(round)].flat().join(", ");

/** A stacked bar for each review, which leads to its round. */
export function chart(rounds: readonly Round[], runLabel: RunLabel): Markup {
  const tallest = rounds.reduce((most, round) => Math.max(most, totalOf(round)), 1);
  const bars = rounds.map((round, index) => {
    const parts = SEVERITIES.filter((severity) => round.open[severity] > 0).map((severity) => {
      const share = round.open[severity] / tallest;
      return html`<span class="part ${severity}" style="--share:${share.toFixed(4)}">${share >= 0.1 && round.open[severity]}</span>`;
    });
    return html`<li><a href="#round-${index + 1}">
<span class="bar" role="img" aria-label="${severityCounts(round)}" title="${severityCounts(round)}"><b>${totalOf(round)}</b>${parts}</span>
<span class="name">${roundName(round)}<small>${runLabel(round.run)}</small></span></a></li>`;
  });
  return html`<div class="card"><ol class="chart">${bars}</ol>
<p class="legend">${SEVERITIES.map((severity) => html`<span><i class="part ${severity}"></i>${severity}</span>`)}</p></div>`;
}

export function roundList(rounds: readonly RoundWithDiff[], runLabel: RunLabel): Markup {
  return html`<div class="stack">${rounds.map((round, index) => {
    const { fix, diff } = round;
    const files = parseDiff(diff ?? "");
    const heading = html`<span class="what"><b>${titleOf(round, runLabel)}</b><small>${severityCounts(round)}</small></span>`;
    if (!fix)
      return html`<div class="row" id="round-${index + 1}">${heading}<span class="tag">review only</span></div>`;
    const absence = diff === null ? "Its diff is not beside this ledger." : "There is no change to show.";
    return html`<details id="round-${index + 1}" open><summary>${heading}
${fix.rolled_back && html`<span class="tag bad">rolled back</span>`}${files.length > 0 && tally(files.flatMap(({ lines }) => lines))}</summary>
<div class="body"><p class="quiet">The fixer was given ${plural(fix.ids.length, "finding")}. ${files.length === 0 && absence}</p>${diffView(files)}</div></details>`;
  })}</div>`;
}
