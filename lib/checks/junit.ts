import { isAbsolute } from "node:path";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import * as z from "zod";
import type { TestReport } from "./tap.ts";

/** An element as the parser gives it when it keeps the order: its attributes under `:@`, its children under its tag. */
const nodesSchema = z.array(z.looseObject({ ":@": z.record(z.string(), z.string()).optional() })).catch([]);

interface Element {
  tag: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
}

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  stopNodes: ["*.failure", "*.error", "*.system-out", "*.system-err"],
});

/** Null if the text holds no JUnit report. Other output may stand around it. */
export function readJunit(text: string): TestReport | null {
  const start = text.search(/^(<\?xml[^>]*>)?\s*<testsuites?[\s>]/m);
  if (start < 0) return null;
  const end = text.indexOf(">", text.lastIndexOf("</testsuite")) + 1;
  const xml = `<all>${text.slice(start, end).replace(/<\?xml[^>]*>/g, "")}</all>`;
  const report: TestReport = { failures: [], complete: end > start && XMLValidator.validate(xml) === true };
  try {
    if (report.complete) collect(elementsOf(parser.parse(xml)), [], report);
  } catch {
    report.complete = false;
  }
  return report;
}

function elementsOf(nodes: unknown): Element[] {
  return nodesSchema.parse(nodes).map(({ ":@": attributes = {}, ...rest }) => {
    const [tag = "", children] = Object.entries(rest)[0] ?? [];
    return { tag, attributes, children: elementsOf(children) };
  });
}

function collect(elements: readonly Element[], suites: readonly string[], report: TestReport): void {
  for (const { tag, attributes, children } of elements) {
    const { name = "", classname = "" } = attributes;
    if (tag === "error" || tag === "failure") report.complete = false;
    if (tag !== "testcase") {
      collect(children, tag === "testsuite" ? [...suites, name] : suites, report);
      continue;
    }
    const fault = children.find((child) => child.tag === "failure" || child.tag === "error");
    if (!fault || children.some((child) => child.tag === "skipped")) continue;
    report.failures.push([...new Set([...suites, classname, name])].filter((part) => part !== ""));
    // How Node, Vitest and pytest report a file that did not load or died.
    const isWholeFile = /\.[cm]?[jt]sx?$/.test(name) && (isAbsolute(name) || name === classname);
    if (isWholeFile || fault.attributes.message === "collection failure") report.complete = false;
  }
}
