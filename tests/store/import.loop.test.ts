import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { bugFixer, bugReviewer, cli, ledgerOf, run } from "../support/cli.ts";
import { projectRoot } from "../support/repo.ts";
import { flawed, MENDED } from "./support.ts";

const fixture = (name) => readFileSync(join(projectRoot, "tests/store/fixtures", name), "utf8");
const LEDGER = ".code-improver/src/ledger.json";

function withLedger(text) {
  const [repo, reviewer] = [flawed(), bugReviewer()];
  repo.write({ [LEDGER]: text });
  return { repo, reviewer, args: ["--reviewer", reviewer.spec, "--fixer", bugFixer().spec] };
}

describe("a ledger from elsewhere", () => {
  it("of version 1 is imported with its decisions and what is pending, and its original is kept", async () => {
    const original = `\uFEFF${fixture("version-1.json").replaceAll("\n", "\r\n")}`;
    const { repo, reviewer, args } = withLedger(original);
    expect((await cli(repo.root, ["status"])).stdout).toContain("is a version 1 ledger");

    expect(await run(repo, args)).toMatchObject({ converged: true, open_minor_count: 1 });
    const [{ decisions, findings }] = reviewer.requests();
    expect(decisions).toEqual(["Keep the old flag; it's documented."]);
    expect(findings.map(({ id }) => id).sort()).toEqual(["src/a.js:2:logic", "src/a.js:3:bounds"]);
    expect(repo.read(".code-improver/src/ledger.v1.json")).toBe(original);
    expect(ledgerOf(repo)).toMatchObject({
      version: 2,
      findings: { "src/a.js:2:logic": { status: "resolved" }, "src/a.js:1:naming": { status: "rejected" } },
      imported: { result: { capped: true } },
    });
  });

  it("of version 1 that cannot be read is refused before any review, and left as it is", async () => {
    const damaged = fixture("version-1.json").replace('"deferred"', '"postponed"');
    const { repo, reviewer, args } = withLedger(damaged);
    expect(await run(repo, args)).toMatchObject({ exitCode: 2, notes: [expect.stringContaining("src/a.js:3:style")] });
    expect([repo.read(LEDGER), reviewer.requests()]).toEqual([damaged, []]);
  });

  it("of version 2 carries on in this checkout, without its snapshots or its paths", async () => {
    const { repo, reviewer, args } = withLedger(fixture("version-2.json"));
    const result = await run(repo, args);
    expect(result).toMatchObject({ converged: true, out_dir: repo.path(".code-improver/src") });
    expect(result.notes.join()).toContain("snapshots are not on this machine");
    expect(reviewer.requests()[0]).toMatchObject({
      decisions: ["Keep the old flag."],
      findings: [{ title: "two BUG" }],
    });
    expect(repo.read("src/a.js")).toBe(MENDED);
  });

  it("of version 2 cannot have its earlier changes undone here, and undo says why", async () => {
    const { repo, args } = withLedger(fixture("version-2.json"));
    repo.write({ "src/a.js": MENDED });
    await run(repo, args);
    const undone = await cli(repo.root, ["undo", "--yes"]);
    expect(undone).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("in another checkout") });
  });
});
