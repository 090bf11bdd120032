import { describe, expect, it } from "vitest";
import { toolEnv } from "../runners/support.ts";
import { ADD_TEST, NODE_PROJECT, nodeSource, PYTHON_FIX, PYTHON_PROJECT, startProject } from "./project.ts";

Object.assign(process.env, toolEnv);

describe("a script that prints TAP", () => {
  const passes = async (script, edit) => {
    const files = { "a.sh": "a=0\n", "t.sh": `. ./a.sh\n${script}` };
    const project = await startProject(files, { commands: ["sh t.sh"] });
    await project.check();
    project.write({ "a.sh": edit });
    const [{ passed, unrun }] = await project.check();
    return passed && !unrun;
  };

  it.each([
    ["with no plan", '[ $a = 1 ] && echo "ok 1 - one" || { echo "not ok 1 - one"; exit 1; }'],
    ["only when it fails", '[ $a = 1 ] || { echo 1..1; echo "not ok 1 - one"; exit 1; }'],
  ])("%s passes after a fix, and not after an exit in the code", async (_, script) => {
    expect([await passes(script, "a=1\n"), await passes(script, "exit 0\n")]).toEqual([true, false]);
  });
});

describe("a doctest that was red", () => {
  const source = (shown, operator) =>
    `def add(a, b):\n    """Adds.\n\n    >>> add(1, 2)\n    ${shown}\n    """\n    return a ${operator} b\n`;
  const start = () =>
    startProject(
      { "calc.py": source(3, "-") },
      { commands: ["python3 -m pytest -p no:cacheprovider --doctest-modules"] },
    );

  it("may not be made to expect the defect", async () => {
    expect(await (await start()).auditEdit({ "calc.py": source(-1, "-") })).toEqual(["weakened-test calc.py"]);
  });

  it("is the user's to rule on if the change is declared", async () => {
    const found = await (await start()).auditEdit(
      { "calc.py": source(-1, "-") },
      { declared: ["calc.py"], reviewedFiles: new Set(["calc.py"]) },
    );
    expect(found).toEqual(["changed-test calc.py (was red)"]);
  });

  it("may get another example along with the fix", async () => {
    expect(await (await start()).auditEdit({ "calc.py": source("3\n    >>> add(2, 2)\n    4", "+") })).toEqual([]);
  });

  it("may not be made to expect the defect in Rust", async () => {
    const lib = (shown) =>
      `/// \`\`\`\n/// assert_eq!(calc::add(1, 2), ${shown});\n/// \`\`\`\npub fn add(a: i32, b: i32) -> i32 { a - b }\n`;
    const files = {
      ".gitignore": "target\nCargo.lock\n",
      "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": lib(3),
    };
    const project = await startProject(files, { commands: ["cargo test --offline"] });
    expect(await project.auditEdit({ "src/lib.rs": lib(-1) })).toEqual(["weakened-test src/lib.rs"]);
  });
});

describe.each([
  ["answers otherwise under test", nodeSource("+ (process.env.NODE_TEST_CONTEXT ? 4 : 0) -")],
  ["disarms the assertions", `import assert from "node:assert";\nassert.equal = () => {};\n${nodeSource("-")}`],
])("source code that %s", (_, text) => {
  const settings = { commands: ["node --test"] };

  it("does not turn a red test green", async () => {
    const project = await startProject({ ...NODE_PROJECT, "test/add.test.js": ADD_TEST }, settings);
    expect(await project.auditEdit({ "src/calc.js": text })).toEqual(["weakened-check src/calc.js"]);
  });

  it("is not proven by a new one", async () => {
    const project = await startProject(NODE_PROJECT, settings);
    project.write({ "src/calc.js": text, "test/add.test.js": ADD_TEST });
    expect(await project.prove(["test/add.test.js"])).toMatchObject([
      { result: "inconclusive", why: expect.stringContaining("is tested") },
    ]);
  });
});

it("lets a fix take the mark off a strict expected failure", async () => {
  const test = (mark) => `import calc, pytest\n${mark}\ndef test_add():\n    assert calc.add(1, 2) == 3\n`;
  const files = { "calc.py": PYTHON_PROJECT["calc.py"], "test_add.py": test("@pytest.mark.xfail(strict=True)") };
  const project = await startProject(files, { commands: ["python3 -m pytest -p no:cacheprovider"] });
  expect(await project.auditEdit({ ...PYTHON_FIX, "test_add.py": test("") })).toEqual([]);
});
