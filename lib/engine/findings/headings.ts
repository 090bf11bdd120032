import { oneLine } from "../../text.ts";

interface Heading {
  line: number;
  title: string;
}

/** The `#` headings of a Markdown text, outside its front matter and its fences. CR alone ends a line too. */
export function headingsOf(text: string): Heading[] {
  const lines = text.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  const frontMatterEnd =
    lines[0]?.trim() === "---" ? lines.findIndex((line, at) => at > 0 && line.trim() === "---") : -1;
  const headings: Heading[] = [];
  let fence: string | undefined;
  for (const [at, line] of lines.entries()) {
    if (at <= frontMatterEnd) continue;
    const marks = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (fence) {
      if (marks?.startsWith(fence) && line.trim() === marks) fence = undefined;
    } else if (marks) {
      fence = marks;
    } else if (/^\s{0,3}#{1,6}\s/.test(line)) {
      const title = oneLine(line)
        .replace(/^#+| #+$/g, "")
        .trim();
      if (title) headings.push({ line: at + 1, title });
    }
  }
  return headings;
}
