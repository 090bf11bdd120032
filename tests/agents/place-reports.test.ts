import { describe, expect, it } from "vitest";
import { makeFolder, makeRepo } from "../support/repo.ts";
import { call, requestFor } from "./replies/call-command.ts";

const FILES = [
  "web/src/c.js",
  "web/src/both.js",
  "api/src/both.js",
  "web/top.js",
  "top.js",
  "shared/s.js",
  "my app/top.js",
];
const repo = makeRepo(Object.fromEntries(FILES.map((path) => [path, "x\n"])));

async function reportOf(reply, { before = "", scope = ["web/**"] } = {}) {
  const out = makeFolder({ out: JSON.stringify(reply) }).path("out");
  const request = { ...requestFor("review"), scope };
  return (await call(`${before} cat ${out}`, "review", repo.root, { request })).reply.findings[0];
}
const listing = (file, line = 1) => ({ findings: [{ file, line, severity: "major", title: "Bad", evidence: "Seen" }] });

describe("a tool's path", () => {
  it.each([
    ["cd web &&", "src/c.js", "web/src/c.js"],
    ["cd web &&", "src/both.js", "web/src/both.js"],
    ["cd ./web/;", "top.js", "web/top.js"],
    ["cd 'my app' &&", "top.js", "my app/top.js"],
    ["cd web &&", "../shared/s.js", "shared/s.js"],
    ["cd web &&", "web/src/c.js", "web/src/c.js"],
    ["cd web &&", repo.path("shared/s.js"), "shared/s.js"],
    ["", "src/c.js", "web/src/c.js"],
    ["", "../shared/s.js", "shared/s.js"],
    ["", "top.js", "top.js"],
  ])("after %j, %s is %s", async (before, written, file) => {
    expect(await reportOf(listing(written), { before })).toMatchObject({ file, evidence: "Seen" });
  });

  it.each([
    ["web/src/c.js", "web/src/c.js"],
    ["src/c.js", "web/src/c.js"],
    ["top.js", "top.js"],
  ])("at a SARIF base of file:///, %s is %s", async (uri, file) => {
    const locations = [{ physicalLocation: { artifactLocation: { uri, uriBaseId: "ROOT" } } }];
    const results = [{ message: { text: "Bad" }, locations }];
    const run = { tool: { driver: {} }, originalUriBaseIds: { ROOT: { uri: "file:///" } }, results };
    expect(await reportOf({ version: "2.1.0", runs: [run] })).toMatchObject({ file });
  });

  it.each([
    ["src/both.js", /no such file\. It could be api.src.both.js, web.src.both.js\.\nSeen$/],
    ["src/none.js", /no such file\. Nor does the path fit/],
  ])("that fits no single file stays, with the cause: %s", async (file, cause) => {
    expect(await reportOf(listing(file))).toMatchObject({ file, evidence: expect.stringMatching(cause) });
  });

  it("stays when it is in scope and a namesake in the command's own folder is not", async () => {
    expect(await reportOf(listing("top.js"), { before: "cd web &&", scope: ["*.js"] })).toMatchObject({
      file: "top.js",
    });
  });

  it("stays when the finding may be that the file is missing", async () => {
    expect(await reportOf(listing("c.js", 0), { scope: ["**"] })).toMatchObject({ file: "c.js", evidence: "Seen" });
  });
});
