import { pathIn } from "../../system/snapshots/diff.ts";
import { clip } from "../../text.ts";
import { html, type Markup } from "./markup.ts";

const MOST_LINES = 4000;
const LONGEST_LINE = 1000;
const FILE_HEADER = "diff --git ";
const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;

interface Line {
  kind: "add" | "del" | "same" | "gap";
  /** In the old file for a removed line, otherwise in the new one. */
  number: number | null;
  text: string;
}

export interface FileDiff {
  name: string;
  lines: Line[];
}

export function parseDiff(diff: string): FileDiff[] {
  const files: FileDiff[] = [];
  let at: { old: number; new: number } | null = null;
  for (const text of diff.split(/\r?\n/)) {
    const lines = files.at(-1)?.lines;
    const hunk = HUNK_HEADER.exec(text);
    if (text.startsWith(FILE_HEADER)) {
      files.push({ name: pathIn(text), lines: [] });
      at = null;
    } else if (hunk) {
      at = { old: Number(hunk[1]), new: Number(hunk[2]) };
      lines?.push({ kind: "gap", number: null, text });
    } else if (!at) {
      if (/^((new|deleted) file mode|(old|new) mode|GIT binary patch)/.test(text))
        lines?.push({ kind: "gap", number: null, text });
    } else if (text.startsWith("+")) lines?.push({ kind: "add", number: at.new++, text });
    else if (text.startsWith("-")) lines?.push({ kind: "del", number: at.old++, text });
    else if (text.startsWith(" ")) {
      at.old += 1;
      lines?.push({ kind: "same", number: at.new++, text });
    }
  }
  return files;
}

export function tally(lines: readonly Line[]): Markup {
  const count = (wanted: Line["kind"]) => lines.filter(({ kind }) => kind === wanted).length;
  return html`<span class="tally"><span class="plus">+${count("add")}</span> <span class="minus">−${count("del")}</span></span>`;
}

export function diffView(files: readonly FileDiff[]): Markup {
  let room = MOST_LINES;
  return html`${files.map(({ name, lines }) => {
    const shown = lines.slice(0, room);
    room -= shown.length;
    return html`<figure class="diff"><figcaption><code>${name}</code>${tally(lines)}</figcaption>${shown.map(
      ({ kind, number, text }) =>
        html`<div class="${kind}"><span>${number}</span><code>${clip(text, LONGEST_LINE)}</code></div>`,
    )}${shown.length < lines.length && html`<p>${lines.length - shown.length} more lines are in the round's diff file.</p>`}</figure>`;
  })}`;
}
