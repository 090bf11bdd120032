import { fenced, oneLine, printable } from "../text.ts";

/** Someone else's words as one line of Markdown that shows them and does nothing: no markup, link, mention or HTML. */
export function inline(text: string): string {
  return printable(oneLine(text))
    .replace(/[\\`*_[\]<>|~&#!$]/g, "\\$&")
    .replace(/@|#(?=\d)|\bGH-(?=\d)|:(?=\/\/)|(?<=www)\./gi, "$&\u2060")
    .replace(/^[-+=]|(?<=^\d+)[.)](?= |$)/, "\\$&");
}

export function block(text: string, label = "text"): string {
  return fenced(printable(text), label);
}
