import { defused, printable } from "../../text.ts";

/** HTML that we wrote. Anything else that goes into a page is text. */
export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** A template that escapes every value put into it, in an element or in a quoted attribute. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, index) => part + sourceOf(values[index])).join(""));
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === null || content === undefined) return "";
  if (typeof content === "object") return content.map(sourceOf).join("");
  const entity = (character: string) => `&#${character.charCodeAt(0)};`;
  return defused(printable(String(content)).replace(/[&<>"']/g, entity), entity);
}
