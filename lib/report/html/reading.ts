import { unreadFiles } from "../../engine/parts/coverage.ts";
import type { Ledger } from "../../engine/state/ledger.ts";
import type { Survey } from "../../store/survey-file.ts";
import { plural } from "../../text.ts";
import { html, type Markup } from "./markup.ts";

const MOST_IN_A_LIST = 2000;
const MOST_UNFOLDED = 20;

/** Which files the reviewers were given. `files` is null where the list was not kept, or is not on this machine. */
export function filesRead(ledger: Ledger, files: Survey["files"] | null): Markup {
  const { run, result } = ledger;
  const unread = new Set(result?.unread_files ?? unreadSoFar(ledger, files ?? []));
  const lists = {
    "Not read as they now stand": [...unread],
    Read: files?.filter(({ path, why }) => why === null && !unread.has(path)).map(({ path }) => path) ?? [],
    "Left out": files?.filter(({ why }) => why !== null).map(({ path, why }) => `${path} (${why})`) ?? [],
  };
  const rows = Object.entries(lists)
    .filter(([, paths]) => paths.length > 0)
    .map(([title, paths]) => {
      const rest = paths.length - MOST_IN_A_LIST;
      return html`<details${paths.length <= MOST_UNFOLDED && html` open`}><summary><b>${title}</b><span class="count">${plural(paths.length, "file")}</span></summary>
<div class="body"><code class="words">${paths.slice(0, MOST_IN_A_LIST).join("\n")}</code>${rest > 0 && html`<p class="quiet">And ${rest} more.</p>`}</div></details>`;
    });
  const remark = files
    ? "A file counts as read when a review that named it has finished."
    : run.settings.in_parts.includes(true) || run.settings.review
      ? "The full list is kept only where the run was made."
      : "The reviewer was given the whole target in one call, so which files it read is not known. Use --split for a record.";
  return html`<p class="quiet">${remark}</p>${rows.length > 0 && html`<div class="stack">${rows}</div>`}`;
}

/** A run lists its unread files only at its end. Until then, a review counts once all of its calls have answered. */
function unreadSoFar(ledger: Ledger, files: Survey["files"]): string[] {
  const toRead = files.filter(({ why }) => why === null);
  if (!ledger.run.settings.in_parts.includes(true)) return toRead.map(({ path }) => path);
  return unreadFiles(ledger, { pieces: toRead.flatMap(({ pieces }) => pieces), oversized: [], notes: [] });
}
