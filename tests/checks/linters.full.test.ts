import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, it } from "vitest";
import { call } from "../agents/replies/call-command.ts";
import { makeFolder, projectRoot } from "../support/repo.ts";

process.env.PATH = [join(projectRoot, "node_modules", ".bin"), process.env.PATH].join(delimiter);

const reply = async (command, role, { root }) => (await call(command, role, root)).reply;
const CLEAN = { kind: "review", findings: [], rulings: null, specialists: [] };
const ODD_NAMES = ["café 100%", "a%20b"];

describe("Biome", () => {
  const review = (folder) => reply("biome lint --reporter=sarif src", "review", folder);

  it("finds and fixes the defects of the demo, whose tests then pass", async () => {
    const cart = makeFolder();
    cpSync(join(projectRoot, "examples", "flawed-cart"), cart.root, { recursive: true });
    const testsPass = () => spawnSync(process.execPath, ["--test"], { cwd: cart.root }).status === 0;
    expect(testsPass()).toBe(false);

    const { findings } = await review(cart);
    expect(findings.map((one) => `${one.severity} ${one.file}:${one.line} ${one.class}`).sort()).toEqual([
      "major src/cart.js:2 lint/correctness/useValidTypeof",
      "major src/cart.js:3 lint/correctness/useIsNan",
      "major src/cart.js:8 lint/suspicious/noDebugger",
      "major src/coupons.js:4 lint/suspicious/noDoubleEquals",
      "major src/coupons.js:5 lint/suspicious/noUnsafeNegation",
    ]);
    expect(await reply("biome lint --write src", "fix", cart)).toEqual({ kind: "fix", verdicts: null, new_files: [] });
    expect(await review(cart)).toEqual(CLEAN);
    expect(testsPass()).toBe(true);
  });

  it.each(ODD_NAMES)("names the file %s.js as it is", async (name) => {
    const file = `src/${name}.js`;
    expect(await review(makeFolder({ [file]: "debugger;\n" }, "é x-"))).toMatchObject({
      findings: [{ file, line: 1 }],
    });
  });

  it("lists more findings than it would show in a terminal", async () => {
    expect((await review(makeFolder({ "src/a.js": "debugger;\n".repeat(60) }))).findings).toHaveLength(60);
  });

  it("is not clean when it had nothing to read", async () => {
    expect(await review(makeFolder({ "src/notes.txt": "" }))).toMatchObject({ kind: "failure" });
  });
});

describe("Ruff", () => {
  const review = (folder) => reply("ruff check --no-cache --select F --output-format sarif .", "review", folder);

  it.each(ODD_NAMES)("finds and fixes an unused import in %s.py", async (name) => {
    const file = `src/${name}.py`;
    const folder = makeFolder({ [file]: "import sys  # noqa\nimport os\n" }, "é x-");
    expect(await review(folder)).toMatchObject({
      findings: [{ file, line: 2, class: "F401", severity: "major", suggestion: expect.stringContaining("Remove") }],
    });
    expect(await reply("ruff check --no-cache --select F --fix .", "fix", folder)).toMatchObject({ verdicts: null });
    expect(await review(folder)).toEqual(CLEAN);
  });

  it("reports a syntax error as a blocker", async () => {
    const { findings } = await review(makeFolder({ "a.py": "def (\n" }));
    expect(findings[0]).toMatchObject({ file: "a.py", severity: "major" });
  });

  it("fails in its own words when its config is broken", async () => {
    const broken = await review(makeFolder({ "a.py": "", "ruff.toml": "[" }));
    expect(broken).toMatchObject({ cause: "failed", message: expect.stringContaining("ruff.toml") });
  });
});
