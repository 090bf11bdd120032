import { needsQuotes, quote } from "../vendor/quote.js";

function formatField(field) {
  return needsQuotes(field) ? quote(field) : field;
}

export function format(rows) {
  return rows.map((row) => `${row.map(formatField).join(",")}\n`).join("");
}
