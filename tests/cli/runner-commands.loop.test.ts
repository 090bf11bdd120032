import { expect, test } from "vitest";
import { defused, jsonText } from "../../lib/text.ts";
import { BUG, flawed } from "../store/support.ts";
import { cli, scripted } from "../support/cli.ts";
import { commandsIn, runAction } from "./ci/runner.ts";

const ORDERS = "a ##[error]one\n::error::two\n \t::add-mask::three\r::stop-commands::four";
const finding = { ...BUG, class: "##[group]", title: ORDERS, evidence: ORDERS, suggestion: ORDERS };

test.each([
  ["::error::x", ": :error::x"],
  ["a\n\u00a0\u200b::error::x", "a\n\u00a0\u200b: :error::x"],
  ["a ###[error]x", "a ### [error]x"],
  ["##vso[task.setvariable]x ##teamcity[message]", "##vso [task.setvariable]x ##teamcity [message]"],
  ["## Title\nstd::vector #[derive]", "## Title\nstd::vector #[derive]"],
])("%j is printed as %j", (text, shown) => expect(defused(text)).toBe(shown));

test("JSON keeps its value", () => {
  const value = { "##[key]": `\\${ORDERS}` };
  expect(commandsIn(jsonText(value))).toEqual([]);
  expect(JSON.parse(jsonText(value))).toEqual(value);
});

test("no command prints a line that a CI runner would obey", async () => {
  const repo = flawed();
  repo.git("switch", "-q", "-c", "topic");
  repo.commit({ "src/b.js": "b\n" });
  const reviewer = ["--reviewer", scripted(({ data }) => ({ findings: [data] }), finding).spec];
  const commands = [
    ["review", ...reviewer],
    ["review", ...reviewer, "--json"],
    ["run", "src", ...reviewer, "--fixer", "command:echo '##[error]one' >&2; exit 1"],
    ["status"],
    ["status", "src", "--json"],
    ...["md", "html", "sarif", "json"].map((format) => ["report", "--format", format]),
    ["run", ORDERS],
    ["run", `--${ORDERS}`],
  ];
  for (const args of commands) {
    const { all } = await cli(repo.root, args, { all: true });
    expect(all, args.join(" ")).toMatch(/error\\*\]one/);
    expect(commandsIn(all), args.join(" ")).toEqual([]);
  }
});

test("the action offers no SARIF of a halted run for upload, and keeps it in the artifact", async () => {
  const reviewer = scripted(({ data }) => ({ findings: [data] }), BUG).spec;
  const job = await runAction(flawed(), { target: "src", reviewer, fixer: "command:echo x > other.txt" });
  expect(job.outputs).toMatchObject({ outcome: "halted", "open-blocking": "1", sarif: "" });
  expect(JSON.parse(job.artifacts["code-improver-src"].read("report.sarif")).runs[0].results).toHaveLength(1);
});
