import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { asSaved, envelopeText } from "../../lib/store/envelope.ts";
import { cli, run, scripted } from "../support/cli.ts";
import { makeFolder, makeRepo, projectRoot } from "../support/repo.ts";

const bundle = join(projectRoot, "dist", "status.cjs");

async function quick(cwd) {
  const { stdout } = await execa("node", ["-e", "require(process.argv[1]).showQuickly(true)", bundle], { cwd });
  return stdout;
}

describe("the quick status", () => {
  it("is bundled without zod, YAML or commander", () => {
    expect(readFileSync(bundle, "utf8")).not.toMatch(/ZodError|YAMLError|CommanderError|import\(/);
  });

  it("says what the full command says, and nothing once anything has been touched", async () => {
    const repo = makeRepo({ "src/a.js": "", "lib/b.js": "" });
    const { spec } = scripted(() => ({ findings: [] }));
    for (const target of ["src", "lib"]) await run(repo, ["--reviewer", spec, "--fixer", spec], { target });
    const { stdout: full } = await cli(repo.root, ["status", "--json", "--"]);
    expect([await quick(repo.root), JSON.parse(full).others.length]).toEqual([full, 1]);

    const file = ".code-improver/src/ledger.json";
    const text = repo.read(file);
    for (const touch of [
      { [file]: `${text} ` },
      { [file]: null },
      { [file]: text, ".code-improver/new/ledger.json": "" },
    ]) {
      repo.write(touch);
      expect(await quick(repo.root)).toBe("");
    }
    repo.write({ ".code-improver/new": null });
    const moved = makeFolder().path("moved");
    renameSync(repo.root, moved);
    expect(await quick(moved)).toBe("");
  });
});

describe("a stored ledger", () => {
  it("goes unvalidated only while it is as this version saved it", () => {
    const text = envelopeText(1, '{"version":2}\n', null);
    expect(asSaved(text).ledger).toEqual({ version: 2 });
    const others = [text.replace(":2}", ":3}"), text.replace('"shape":"', '"shape":"9'), text.slice(0, -1), ""];
    expect(others.map(asSaved)).toEqual([null, null, null, null]);
  });
});
