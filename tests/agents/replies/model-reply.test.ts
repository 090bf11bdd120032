import { symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { emptyReply, readModelReply, replyJsonSchema } from "../../../lib/agents/replies/model-reply.ts";
import { makeFolder } from "../../support/repo.ts";
import { badReply, FINDING, failed, ROOT } from "./samples.ts";

const SHAPES = ["review", "delegating-review", "fix", "specialist", "finalize"];
const read = (shape, value) => readModelReply(shape, value, ROOT);
const review = (changes, root = ROOT) => readModelReply("review", { findings: [{ ...FINDING, ...changes }] }, root);
const finding = (changes, root = ROOT) => review(changes, root).findings?.[0];

describe.each(SHAPES)("the schema of a %s", (shape) => {
  it("accepts the empty reply, with the hook's keys too, and nothing less", () => {
    const schema = z.fromJSONSchema(replyJsonSchema(shape, "claude"));
    expect(schema.safeParse({ ...emptyReply(shape), ticket: "t", next: {} }).success).toBe(true);
    for (const key of Object.keys(emptyReply(shape))) {
      expect(schema.safeParse({ ...emptyReply(shape), [key]: undefined }).success).toBe(false);
    }
  });

  it("requires every key and allows no other, when strict", () => {
    const check = (node) => {
      if (node.items) check(node.items);
      if (!node.properties) return;
      expect(node).toMatchObject({ required: Object.keys(node.properties), additionalProperties: false });
      Object.values(node.properties).forEach(check);
    };
    const schema = replyJsonSchema(shape, "strict");
    expect(schema.type).toBe("object");
    check(schema);
  });

  it("stays small", () => {
    expect(JSON.stringify(replyJsonSchema(shape, "claude")).length).toBeLessThan(1600);
  });
});

describe("a model's review", () => {
  it("may give null for whatever is optional, as the strict schema lets it", () => {
    const findings = [{ ...FINDING, id: null, suggestion: null, new_evidence: null, caused_by_last_change: null }];
    const value = { findings, rulings: [], unable: null, specialists: null };
    expect(z.fromJSONSchema(replyJsonSchema("delegating-review", "strict")).safeParse(value).success).toBe(true);
    expect(read("delegating-review", value)).toStrictEqual({
      kind: "review",
      findings: [FINDING],
      rulings: [],
      specialists: [],
    });
  });

  it("is never a complete listing", () => {
    expect(read("review", { findings: [], ticket: "t" }).rulings).toEqual([]);
  });

  it("fails when the model could not review, whatever else it says", () => {
    expect(read("review", { findings: [], rulings: [], unable: "No access" })).toEqual(failed("failed", /No access/));
    expect(read("review", { findings: [], unable: " " }).kind).toBe("review");
  });

  it("asks for specialists only where it may", () => {
    const value = { findings: [], specialists: [{ agent: "p:a", prompt: "Look" }] };
    expect(read("delegating-review", value).specialists).toEqual(value.specialists);
    expect(read("review", value).specialists).toEqual([]);
  });

  it.each([
    [{ rulings: [] }, /findings is missing/],
    [{ findings: null }, /findings is missing/],
    [{ findings: "none" }, /findings must be an array, not "none"/],
    [{ findings: [], Findings: [FINDING] }, /findings is given twice/],
    ["LGTM", /must be an object/],
    [{ findings: [], rulings: [{ id: "a", ruling: "ok" }] }, /rulings\[0\].ruling must be resolved \| still-open/],
    [
      { findings: [], rulings: ["resolved", "still-open"].map((ruling) => ({ id: "a", ruling })) },
      /"a" is both resolved and still-open/,
    ],
  ])("is refused for %j with what to repair", (value, message) => {
    expect(read("review", value)).toEqual(badReply(message));
  });

  it.each(["STILL-OPEN", "Still open", "still_open", "stillOpen"])("may rule %s", (ruling) => {
    expect(read("review", { findings: [], rulings: [{ id: " a ", ruling }] }).rulings).toEqual([
      { id: "a", ruling: "still-open", reason: "" },
    ]);
  });
});

describe("a finding", () => {
  it.each([
    ["critical", ["Critical", "BLOCKER"]],
    ["major", [" major ", "High", "error", "important"]],
    ["minor", ["MINOR", "medium", "Warning"]],
    ["info", ["info", "low", "note", "Nit"]],
  ])("is %s when written as any of %j", (meaning, words) => {
    for (const severity of words) expect(finding({ severity }).severity).toBe(meaning);
  });

  it.each(
    [3, "3", " 3 ", "3-9", "3 – 9", "3..9", "L3-L9", "line 3", "3:14", [3, 9], { start: 3, end: 9 }].map((line) => [
      line,
    ]),
  )("is at line 3 when written %j", (line) => expect(finding({ line })).toEqual(FINDING));

  it.each([
    "./src/a.js",
    "/project/src/a.js",
    "src\\a.js",
    ".\\src//a.js",
    "lib/../src/a.js",
    "../project/src/a.js",
    "file:///project/src/%61.js",
    "file://localhost/project/src/a.js",
    "src/a.js:3",
  ])("is in src/a.js when written %s", (file) => expect(finding({ file })).toEqual(FINDING));

  it.each([
    ["/etc/passwd", "../etc/passwd"],
    ["src/../../x", "../x"],
    ["..", "../"],
    ["..\\..\\x", "../x"],
    ["/project-two/a.js", "../project-two/a.js"],
    ["file:///project/%2e%2e/x", "../x"],
    ["C:\\other\\a.js", "../C:/other/a.js"],
    ["~/.ssh/config", "../~/.ssh/config"],
  ])("is kept, as outside the repository, when in %s", (file, path) => expect(finding({ file }).file).toBe(path));

  it.each([
    ["c:\\Repo\\src\\a.js", "src/a.js"],
    ["file:///C:/repo/src/a.js", "src/a.js"],
    ["src\\a.js", "src/a.js"],
    ["D:\\repo\\a.js", "../D:/repo/a.js"],
  ])("in %s is placed under a Windows root", (file, path) => expect(finding({ file }, "C:\\repo").file).toBe(path));

  it("is inside a root that was reached through a link", () => {
    const folder = makeFolder({ "real/src/a.js": "" });
    symlinkSync(folder.path("real"), folder.path("link"), "junction");
    expect(finding({ file: folder.path("real/src/a.js") }, folder.path("link"))).toEqual(FINDING);
  });

  it.each([
    [{ file: "..a/100%20.js" }, { file: "..a/100%20.js" }],
    [{ file: "src/a.js:7:2", line: null }, { line: 7 }],
    [
      { file: null, line: null },
      { file: "", line: 0 },
    ],
    [{ title: null, description: "One\r\ntwo" }, { title: "One two" }],
    [{ evidence: null, description: "Because" }, { evidence: "Because" }],
    [{ class: undefined }, { class: "general" }],
    [{ class: " Off by_One " }, { class: "off-by-one" }],
    [{ class: "Überlauf" }, { class: "überlauf" }],
  ])("with %j reads as %j", (written, meant) => expect(finding(written)).toEqual({ ...FINDING, ...meant }));

  it.each([
    [{ severity: "urgent" }, /findings\[0\].severity must be critical \| major \| minor \| info, not "urgent"/],
    [{ severity: "constructor" }, /severity must be/],
    [{ severity: undefined }, /severity is missing/],
    [{ title: " " }, /title is missing/],
    [{ line: "1,234" }, /line must be a line number/],
    [{ line: -1 }, /line must be a line number/],
    [{ line: 1.5 }, /line must be a line number/],
    [{ file: "a\0b" }, /NUL/],
    [{ path: "other.js" }, /one place as file and another as path/],
  ])("with %j fails the review", (written, message) => expect(review(written)).toEqual(badReply(message)));
});

describe("a model's other replies", () => {
  const verdict = { id: "a", verdict: "fixed", reason: "R" };

  it("gives a fix with its verdicts and paths normalised", () => {
    const verdicts = [
      { ...verdict, verdict: "FIXED", pins: ["/project/t/a.js", "t\\a.js"] },
      { id: "b", verdict: "Needs decision", reason: "R", pins: null },
    ];
    expect(read("fix", { verdicts, new_files: ["./t/a.js"] })).toStrictEqual({
      kind: "fix",
      verdicts: [
        { ...verdict, pins: ["t/a.js"] },
        { id: "b", verdict: "needs-decision", reason: "R" },
      ],
      new_files: ["t/a.js"],
    });
  });

  it("keeps every pin of a verdict that is given twice", () => {
    const verdicts = ["a.js", "b.js"].map((pin) => ({ ...verdict, pins: [pin] }));
    expect(read("fix", { verdicts }).verdicts).toEqual([{ ...verdict, pins: ["a.js", "b.js"] }]);
  });

  it.each([
    ["fix", { verdicts: [{ ...verdict, pins: ["../t.js"] }] }, /pins\[0\] must be inside the repository/],
    ["fix", { verdicts: [], new_files: ["/etc/x"] }, /new_files\[0\] must be inside the repository/],
    ["fix", { verdicts: [{ id: "a", verdict: "rejected" }] }, /reason is needed for rejected/],
    ["fix", { verdicts: [verdict, { ...verdict, verdict: "rejected" }] }, /both fixed and rejected/],
    ["finalize", { summary: "", new_files: ["../x"] }, /must be inside the repository/],
    ["finalize", {}, /summary is missing/],
    ["specialist", { report: "" }, /report must not be empty/],
  ])("refuses the %s %j", (shape, value, message) => expect(read(shape, value)).toEqual(badReply(message)));

  it("gives a finalizer's files and a specialist's report", () => {
    const finalized = read("finalize", { summary: "S", new_files: ["./a.md"] });
    expect(finalized).toEqual({ kind: "fix", verdicts: [], new_files: ["a.md"] });
    expect(read("specialist", { report: "R" })).toEqual({ kind: "specialist", report: "R" });
  });
});

it.each(["N/A", "none", "No."])(
  "asks a model to mend an `unable` of %s, which is neither a reason nor null",
  (unable) => {
    expect(read("review", { findings: [], rulings: [], unable })).toMatchObject({
      kind: "failure",
      cause: "bad-reply",
    });
  },
);
