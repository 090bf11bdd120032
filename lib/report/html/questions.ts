import { optionName } from "../../engine/questions/text.ts";
import type { Question } from "../../engine/state/question.ts";
import type { Escalation } from "../../engine/state/result.ts";
import { html, type Markup } from "./markup.ts";

export const QUESTION_STYLE = `
.question{margin-bottom:1rem;border-left:5px solid var(--ask)}
.question h3{margin:0 0 .5rem;font-size:1.1rem}
.question p+p{margin-top:.5rem}
.options{display:grid;gap:.5rem;padding-left:1.4rem}
.options b{display:block}
.advice{padding:.6rem .9rem;border-radius:8px;background:var(--sunk)}
.question summary{margin:.75rem -1rem 0}
.question dt{margin-top:.6rem;color:var(--quiet);font-size:.86rem}
.state{margin-bottom:1rem}
.worse{border-left:5px solid var(--bad)}
.question pre,.answers pre,.state pre{margin:.3rem 0 .6rem;padding:.6rem .9rem;border-radius:8px;background:var(--sunk);white-space:pre-wrap}
.answers h3{margin:0 0 .5rem}
`;

export function questionList({ questions, answers, message }: Escalation): Markup {
  // A result from before questions were kept has only its text.
  if (questions.length === 0) return html`<p class="card words">${message}</p>`;
  const ways = answers.map(({ how, command }) => html`<p>${how}:</p><pre>${command}</pre>`);
  return html`${questions.map(card)}<div class="card answers"><h3>How to answer</h3>${ways}</div>`;
}

function card({ title, why, options, advice, evidence }: Question): Markup {
  const choices = options.map(
    (choice) => html`<li class="words"><b>${optionName(choice)}</b>${choice.consequence}</li>`,
  );
  const facts = evidence.map(
    ({ label, text, is_diff }) =>
      html`<dt>${label}</dt><dd class="words">${is_diff ? html`<pre>${text}</pre>` : text}</dd>`,
  );
  return html`<article class="card question"><h3>${title}</h3>${why.map((text) => html`<p class="words">${text}</p>`)}
<h4>Options</h4><ol class="options">${choices}</ol>
${advice && html`<h4>The fixer's advice</h4><p class="advice words">${advice}</p>`}
${facts.length > 0 && html`<details open><summary>Evidence</summary><dl>${facts}</dl></details>`}</article>\n`;
}
