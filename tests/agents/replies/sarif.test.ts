import { describe, expect, it } from "vitest";
import { badReply, failed, fixture, readOutput } from "./samples.ts";

const runOf = (result, more = {}) => ({
  tool: { driver: { name: "lint" } },
  results: [{ ruleId: "R1", message: { text: "Wrong" }, ...result }],
  ...more,
});
const readRuns = (...runs) => readOutput({ version: "2.1.0", runs });
const findings = (result, more = {}) => readRuns(runOf(result, more)).findings;
const at = (artifactLocation) => ({ locations: [{ physicalLocation: { artifactLocation } }] });

const rule = { id: "R1", guid: "g1", defaultConfiguration: { level: "error" } };
const tool = { driver: { name: "lint", rules: [{ id: "R0" }, rule] } };
const withPack = { driver: { rules: [{ id: "R1" }] }, extensions: [{ guid: "pack", rules: [rule] }] };
const lowered = { ruleConfigurationOverrides: [{ descriptor: { index: 1 }, configuration: { level: "note" } }] };

describe("a SARIF result", () => {
  it.each([
    ["major", "its own level", { level: "error" }, {}],
    ["info", "its own level over its rule's", { level: "note" }, { tool }],
    ["info", "level none", { level: "none" }, {}],
    ["minor", "no level anywhere", {}, {}],
    ["major", "its rule, found by id", { ruleIndex: -1 }, { tool }],
    ["major", "its rule, found by a longer id", { ruleId: "R1/md5" }, { tool }],
    ["major", "its rule, found by index", { ruleId: undefined, ruleIndex: 1 }, { tool }],
    ["major", "its rule, found by guid", { ruleId: undefined, rule: { guid: "g1" } }, { tool }],
    ["major", "an extension found by index", { rule: { index: 0, toolComponent: { index: 0 } } }, { tool: withPack }],
    ["major", "an extension found by guid", { rule: { toolComponent: { guid: "pack" } } }, { tool: withPack }],
    ["info", "the only invocation's override", {}, { tool, invocations: [lowered] }],
    ["info", "its invocation's override", { provenance: { invocationIndex: 1 } }, { tool, invocations: [{}, lowered] }],
    ["major", "another's override", { provenance: { invocationIndex: 0 } }, { tool, invocations: [{}, lowered] }],
    ["info", "kind review", { kind: "review" }, { tool }],
    ["info", "kind open", { kind: "open" }, { tool }],
  ])("is %s given %s", (severity, _, result, run) => expect(findings(result, run)).toMatchObject([{ severity }]));

  it.each([
    [{ kind: "pass" }, 0],
    [{ kind: "notApplicable" }, 0],
    [{ kind: "informational" }, 0],
    [{ baselineState: "absent" }, 0],
    [{ baselineState: "unchanged" }, 1],
    [{ suppressions: [{ kind: "inSource" }] }, 0],
    [{ suppressions: [{ kind: "external", status: "accepted" }] }, 0],
    [{ suppressions: [{ status: "accepted" }, { status: "rejected" }] }, 1],
    [{ suppressions: [{ status: "underReview" }] }, 1],
    [{ suppressions: [] }, 1],
    [{ suppressions: null }, 1],
  ])("with %j counts as %i findings", (result, count) => expect(findings(result)).toHaveLength(count));

  const originalUriBaseIds = {
    TOP: { uri: "file:///project/" },
    SRC: { uri: "my%20src/", uriBaseId: "TOP" },
    AWAY: { uri: "file:///usr/include/" },
    HIDDEN: {},
    LOOP: { uri: "a/", uriBaseId: "LOOP" },
  };
  const artifacts = [{ location: { uri: "b.js", uriBaseId: "SRC" } }];

  it.each([
    [{ uri: "src/caf%C3%A9.js" }, "src/café.js"],
    [{ uri: "src/100%.js" }, "src/100%.js"],
    [{ uri: "file:///project/a%2520b.js" }, "a%20b.js"],
    [{ uri: "a.js", uriBaseId: "SRC" }, "my src/a.js"],
    [{ uri: "a.js", uriBaseId: "%SRCROOT%" }, "a.js"],
    [{ uri: "a.js", uriBaseId: "HIDDEN" }, "a.js"],
    [{ uri: "a.js", uriBaseId: "constructor" }, "a.js"],
    [{ uri: "a.h", uriBaseId: "AWAY" }, "../usr/include/a.h"],
    [{ index: 0 }, "my src/b.js"],
  ])("at %j is in %s", (location, file) => {
    expect(findings(at(location), { originalUriBaseIds, artifacts })).toMatchObject([{ file, line: 0 }]);
  });

  it.each([
    [{ uri: "a.js", uriBaseId: "LOOP" }, /"LOOP" is defined by itself/],
    [{ index: 7 }, /artifact 7/],
    [{ uri: "a%00.js" }, /NUL/],
  ])("at %j fails the review", (location, message) => {
    expect(readRuns(runOf(at(location), { originalUriBaseIds, artifacts }))).toEqual(badReply(message));
  });

  it("concerns no one file when it has no location", () => {
    expect(findings({})).toEqual([
      { file: "", line: 0, class: "R1", severity: "minor", title: "Wrong", evidence: "Wrong" },
    ]);
  });

  it.each([
    [{ id: "own", arguments: ["x", "$&{0}"] }, "x is {not} $&{0}"],
    [{ id: "shared" }, "Shared"],
    [{ text: "{0} leaks", arguments: ["fd"] }, "fd leaks"],
    [{ text: "Use {{ name }} or {0}" }, "Use {{ name }} or {0}"],
    [{ text: "First\nSecond" }, "First"],
  ])("with the message %j is titled %j", (message, title) => {
    const rules = [{ id: "R1", messageStrings: { own: { text: "{0} is {{not}} {1}" } } }];
    const driver = { rules, globalMessageStrings: { shared: { text: "Shared" } } };
    expect(findings({ message }, { tool: { driver } })).toMatchObject([{ title }]);
  });
});

describe("a SARIF log", () => {
  it("lists the results of all its runs, each by its own rules", () => {
    expect(readRuns(runOf({}), runOf({}, { results: [] }), runOf({}, { tool }))).toMatchObject({
      findings: [{ severity: "minor" }, { severity: "major" }],
      rulings: null,
    });
  });

  it.each([
    [{ results: null }, /no list of results/],
    [{ results: undefined }, /no list of results/],
    [{ invocations: [{ executionSuccessful: false }] }, /says that it failed/],
    [{ invocations: [{ toolExecutionNotifications: [{ level: "error", message: { text: "Crash" } }] }] }, /Crash/],
  ])("fails when one run has %j", (run, message) => {
    expect(readRuns(runOf({}), runOf({}, run))).toEqual(failed("failed", message));
  });

  it("is not clean when it has no run, is of another version or keeps its results elsewhere", () => {
    expect(readRuns()).toEqual(failed("failed", /no run/));
    expect(readOutput({ version: "1.0.0", runs: [] })).toEqual(badReply(/version must be 2.1.0/));
    const elsewhere = { results: [], externalPropertyFileReferences: { results: [{}] } };
    expect(readRuns(runOf({}, elsewhere))).toEqual(badReply(/other files/));
  });
});

// Printed by ESLint 10.17.0 with @microsoft/eslint-formatter-sarif 3.1; only the folder's name is replaced.
describe("ESLint's output", () => {
  it("gives what is not disabled in the source", () => {
    const file = "src/café 100%.js";
    expect(readOutput(fixture("eslint.sarif")).findings).toMatchObject([
      { file, line: 2, class: "no-debugger", severity: "major" },
      { file, line: 3, class: "no-unused-vars", severity: "minor" },
      { file, line: 6, class: "eqeqeq", severity: "major" },
    ]);
  });

  it("is a failed review when a file cannot be parsed, though it lists no result", () => {
    expect(readOutput(fixture("eslint-syntax-error.sarif"))).toEqual(failed("failed", /broken\/a.js: Parsing error/));
  });
});
