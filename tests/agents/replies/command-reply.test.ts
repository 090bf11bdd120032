import { describe, expect, it } from "vitest";
import { readCommandReply } from "../../../lib/agents/replies/command-reply.ts";
import { badReply, FINDING, fixture, ROOT, readOutput } from "./samples.ts";

const json = fixture("review.json");
const yaml = fixture("review.yaml");
const CLEAN = '{"findings": []}';
const fenced = (text) => `\`\`\`\n${text}\`\`\`\n`;

describe.each([
  ["JSON", json],
  ["YAML", yaml],
])("a review in %s", (_, sample) => {
  it.each([
    ["as it is", (text) => text],
    ["with a byte-order mark", (text) => `\uFEFF${text}`],
    ["with a byte-order mark after a banner", (text) => `Linting\n\uFEFF${text}`],
    ["with CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["in colour", (text) => text.replace(/\w+/g, "\x1b[1;32m$&\x1b[0m")],
    ["after a progress bar", (text) => `[1/2]\r[2/2]\r${text}`],
    ["between banners", (text) => `> app@1.0.0 lint\n[INFO] {1 of 2\nFindings: 2\n${text}Note: done: 3 s\n`],
    ["between log records", (text) => `{"level":"info","severity":"INFO"}\n${text}{"done":true}\n`],
    ["after a usage line", (text) => `Usage:\n  lint [options]\n\n${text}`],
    ["in a fence", (text) => `No issues, approved!\n\n${fenced(text)}\nThat is all.`],
    ["in a fence in a list", (text) => `1. My review\n${fenced(text).replace(/^/gm, "   ")}`],
    ["after a document marker", (text) => `---\n${text}...\n`],
    ["indented", (text) => text.replace(/^/gm, "    ")],
    ["with capitals in its keys", (text) => text.replace(/findings|rulings|severity/g, (key) => key.toUpperCase())],
  ])("is read %s", (_, change) => {
    expect(readOutput(change(sample))).toEqual({ kind: "review", ...JSON.parse(json), specialists: [] });
  });
});

describe("a command's review", () => {
  it("is a complete listing only without the rulings key", () => {
    expect(readOutput({ findings: [] }).rulings).toBeNull();
    expect(readOutput({ findings: [], rulings: [] }).rulings).toEqual([]);
    expect(readOutput({ findings: [], rulings: null }).rulings).toEqual([]);
  });

  it("keeps a rule's id as the tool spells it", () => {
    const findings = [{ ...FINDING, class: " lint/style/useConst " }];
    expect(readOutput({ findings }).findings[0].class).toBe("lint/style/useConst");
  });

  it("takes a reply that a finding quotes for text", () => {
    const evidence = `\`\`\`json\n${CLEAN}\n\`\`\``;
    const quoted = `findings:\n- severity: major\n  title: T\n  evidence: |\n${evidence.replace(/^/gm, "    ")}\n`;
    expect(readOutput(fenced(quoted)).findings).toMatchObject([{ evidence }]);
    expect(readOutput({ findings: [{ ...FINDING, evidence }] }).findings).toMatchObject([{ evidence }]);
  });

  it("may use YAML's anchors, merges and flow style", () => {
    const merged = readOutput("base: &base {severity: high}\nfindings:\n  - {<<: *base, title: 404}\n");
    expect(merged.findings).toMatchObject([{ severity: "major", title: "404" }]);
    expect(readOutput("{findings: [{severity: nit, title: T}]}").findings).toHaveLength(1);
  });

  it("may be printed twice", () => {
    expect(readOutput(json + json)).toEqual(readOutput(json));
  });

  it.each(["", "No issues found.", "findings: none", "[]", "{}", '{"issues": []}'])("is not found in %j", (output) => {
    expect(readOutput(output)).toBeNull();
  });

  it.each([
    ["two replies that differ", `${CLEAN}\n${json}`, /2 replies that differ/],
    ["a clean reply and one in YAML", `${CLEAN}\n${yaml}`, /outside a well-formed reply/],
    ["a clean reply and flow-style findings", `${CLEAN}\nfindings:\n- {title: T, Severity: high}`, /outside a well/],
    ["two replies in YAML", `findings: []\n---\n${yaml}`, /"findings" is given twice/],
    ["a clean reply and one cut short", `${CLEAN}\n${json.slice(0, 90)}`, /invalid or cut short/],
    ["a clean reply and the start of another", `${CLEAN}\n{"find`, /invalid or cut short/],
    ["a reply inside a sentence", `I would say ${CLEAN} but saw no code`, /line of its own/],
    ["a reply inside a wrapper", `{"previous":\n${CLEAN}\n}`, /outside a well-formed reply/],
    ["YAML inside a wrapper", "previous:\n  findings: []\n", /outside a well-formed reply/],
    ["a repeated key", `{"findings": [${JSON.stringify(FINDING)}], "findings": []}`, /"findings" is given twice/],
    ["a log line amid the YAML", yaml.replace("  - file: src/b", "still working\n$&"), /outside a well-formed reply/],
    ["an empty YAML key", "findings:\n", /findings is missing/],
    ["broken YAML", "findings:\n  - title: a: b\n", /YAML is invalid/],
  ])("is refused for %s", (_, output, message) => expect(readOutput(output)).toEqual(badReply(message)));

  it.each([`unable: no access\nfindings: []\n`, `{"unable": "no access"}`])("fails when it says %j", (output) => {
    expect(readOutput(output)).toMatchObject({ cause: "failed", message: expect.stringContaining("no access") });
  });
});

describe("a fixer's output", () => {
  it.each(["Fixed 2 files.", '{"files": 2}', '  3 │   "verdicts": [],', "New files: 0"])(
    "holds no reply in %j",
    (output) => expect(readOutput(output, "fix")).toBeNull(),
  );

  it.each(['{"verdicts": [{"id": "a"', '{"verdicts": "all"}', "verdicts:\n- id: a\n", 'Done: {"verdicts": []}'])(
    "is refused for the broken reply %j",
    (output) => expect(readOutput(output, "fix")).toMatchObject({ cause: "bad-reply" }),
  );
});

describe("usage", () => {
  const read = (output) => readCommandReply("review", output, ROOT);

  it("is unknown unless the reply gives it", () => {
    expect(read(CLEAN).usage).toEqual({ tokens: null, cost_usd: null });
    expect(read("findings: []\nusage:\n  tokens: 7\n").usage).toEqual({ tokens: 7, cost_usd: null });
  });

  it("counts even when the review is refused", () => {
    expect(read('{"findings": 1, "usage": {"cost_usd": 0.5}}').usage).toEqual({ tokens: null, cost_usd: 0.5 });
  });

  it("cannot give a budget back", () => {
    expect(read('{"findings": [], "usage": {"tokens": -5}}').reply).toEqual(badReply(/usage.tokens/));
  });
});
