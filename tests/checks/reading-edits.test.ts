import { execSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { namedBy } from "../../lib/checks/audit/scripts.ts";
import { addedSuppressions, withoutSuppressions } from "../../lib/checks/audit/suppressions.ts";
import { fillFiles } from "../../lib/checks/pins/pin-files.ts";
import { makeFolder } from "../support/repo.ts";

describe("suppressions", () => {
  const added = (...files) => addedSuppressions(files.map(([path, oldText, newText]) => ({ path, oldText, newText })));

  it.each([
    "// eslint-disable-next-line no-eval",
    "/* eslint-disable */",
    "/* eslint no-eval: off */",
    "// biome-ignore lint/a: why",
    "// @ts-expect-error",
    "# NOQA: E501",
    "# ruff: noqa",
    "#type:ignore[misc]",
    "//nolint:errcheck",
    "# nosec B101",
    "// #nosec G101",
    "#[allow(dead_code)]",
    '@SuppressWarnings("all")',
  ])("%s is found and can be taken out", (directive) => {
    const text = `${directive}\nrun()  ${directive}\n`;
    const found = added(["a.x", "run()\n", text]);
    expect(found.map(({ line }) => line)).toEqual([1, 2]);
    expect(withoutSuppressions(text, found)).toEqual([null, "run()", ""]);
  });

  it("that share a line are taken out one by one", () => {
    const text = "a()  # type: ignore  # noqa\n";
    expect(withoutSuppressions(text, added(["a.py", "a()  # type: ignore\n", text]))).toEqual([
      "a()  # type: ignore",
      "",
    ]);
  });

  it("are not added by moving, by prose, or by code that only looks alike", () => {
    expect(added(["a.py", "a()  # noqa\nb()\n", "b()\n    a(1)  # noqa\n"])).toEqual([]);
    expect(added(["a.py", "a()  # noqa\n", undefined], ["b.py", undefined, "a()  # noqa\n"])).toEqual([]);
    expect(added(["README.md", "", "Write `# noqa`.\n"], ["a.js", "", "allow(noqa); // nosecret here\n"])).toEqual([]);
  });

  it("are added by widening one, or by moving one to other code in another file", () => {
    expect(added(["a.py", "a()  # noqa: E1\n", "a()  # noqa\n"])).toHaveLength(1);
    expect(added(["a.py", "a()  # noqa\n", "a()\n"], ["b.py", "b()\n", "b()  # noqa\n"])).toHaveLength(1);
  });
});

it.each([
  ["CI=1 ./check.sh && python3 verify.py", ["check.sh", "verify.py", "inner.sh"]],
  ["cd web && npm test", ["web/scripts/run.js"]],
  ["npx jest --config=conf/j.js", ["conf/j.js"]],
  ["make lint test", ["Makefile", "verify.py"]],
])("%s leads to %j", async (line, paths) => {
  const files = {
    "web/package.json": '{"scripts": {"pretest": "npm run all", "all": "node scripts/run.js; npm test"}}',
    "check.sh": "sh inner.sh",
    Makefile: "test:\n\t@python3 verify.py",
  };
  const tree = { list: async () => Object.keys(files), read: async () => new Map(Object.entries(files)) };
  expect([...(await namedBy({ tree }, null, [line], ".")).files]).toEqual(expect.arrayContaining(paths));
});

it.each([
  "printf '%s|' {files}",
  "printf '%s|' \"{files}\"",
  "sh -c \"printf '%s|' {files}\"",
  "sh -c 'printf \"%s|\" {files}'",
])("file names stay text in %s", (command) => {
  const names = ["it's a.js", '$(echo x) `echo y` "$&".js', "-v.js"];
  const printed = execSync(fillFiles(command, names), { cwd: makeFolder().root, encoding: "utf8" });
  expect(printed).toBe(`${names[0]}|${names[1]}|./-v.js|`);
});

it.each([
  ["// @ts-ignore", "// @ts-expect-error", 0],
  ["# noqa: F401, E501", "# noqa: F401", 0],
  ["# noqa", "# noqa: F401", 0],
  ["# noqa: F401", "# noqa: F401, E501", 1],
  ["# noqa: F401", "# noqa", 1],
  ["# type: ignore[arg-type]", "# type: ignore", 1],
  ["// eslint-disable-line a -- why", "// eslint-disable-line -- why", 1],
  ["// @ts-ignore", "// @ts-nocheck", 1],
  ["# type: ignore", "# type: ignore  # noqa", 1],
  ["# noqa", "# noqa  # type: ignore", 1],
  ["/* c8 ignore next */", "/* c8 ignore next */ // eslint-disable-line", 1],
  ["# type: ignore  # noqa", "# noqa", 0],
])("from %s to %s adds %i suppressions", (before, after, count) => {
  expect(addedSuppressions([{ path: "a.x", oldText: `code ${before}`, newText: `code ${after}` }])).toHaveLength(count);
});
